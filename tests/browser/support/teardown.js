// Ends a test in a fixed order. A page goes on fetching after its test has seen enough, so it must be closed while
// its server and files are still there.

const STAGES = ["browsers", "checks", "servers", "folders"];
const pending = new WeakMap();

/** Runs `action` when the test ends, in one of the stages above. One that fails does not keep the rest from running. */
export function atEnd(t, stage, action) {
  if (!pending.has(t)) {
    pending.set(t, Object.fromEntries(STAGES.map((name) => [name, []])));
    t.after(async () => {
      const outcomes = [];
      for (const actions of Object.values(pending.get(t))) outcomes.push(...(await Promise.allSettled(actions.map(async (run) => run()))));
      const failed = outcomes.find(({ status }) => status === "rejected");
      if (failed) throw failed.reason;
    });
  }
  pending.get(t)[stage].push(action);
}
