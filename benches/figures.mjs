// Sums up timings, and prints them.
// @ts-check

/**
 * @param {number[]} values
 * @param {number} percent
 */
export const percentile = (values, percent) =>
  values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];

/** @param {number[]} values */
export const median = (values) => percentile(values, 50);

/** @param {number} value */
export const ms = (value) => `${value.toFixed(value < 10 ? 2 : value < 100 ? 1 : 0)} ms`;

/** @param {number} bytes */
export const megabytes = (bytes) => `${(bytes / 1e6).toFixed(0)} MB`;

/** @param {string[]} cells */
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/**
 * Begins a table.
 * @param {string} title
 * @param {string} method
 * @param {string[]} columns
 */
export function table(title, method, columns) {
  console.log(`\n## ${title}\n\n${method}\n`);
  row(...columns);
  row(...columns.map(() => "---"));
}
