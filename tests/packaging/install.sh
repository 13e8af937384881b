#!/usr/bin/env bash
# Installs the command line as users do, from the packaged crate and from a git URL, and uses it far from the checkout.
set -euo pipefail
cd "$(dirname "$0")/../.."
checkout=$PWD
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# check_install NAME ARGUMENT...: the arguments tell cargo where the crate is.
check_install() {
  local root=$scratch/$1 status=0
  shift
  # The dependencies that the checkout has already built are used again.
  CARGO_BUILD_BUILD_DIR=$checkout/target \
    cargo install --quiet --locked --debug --root "$root" --target-dir "$checkout/target/packaging" "$@"
  [[ $(ls "$root/bin") == jobsmith ]]
  "$root/bin/jobsmith" new mpi --cluster lichtenberg --tasks 192 -- ./solver >job.sh
  grep -q './solver' job.sh
  "$root/bin/jobsmith" check job.sh --cluster lichtenberg >/dev/null
  printf '#!/bin/bash\n#SBATCH --mem=900T\ntrue\n' >too-large.sh
  "$root/bin/jobsmith" check too-large.sh --cluster workshop >/dev/null || status=$?
  [[ $status == 1 ]]
  echo "Installed from ${root##*/}: builds and checks a script"
}

cargo package --quiet --locked --allow-dirty --no-verify --target-dir "$scratch/made"
cd "$scratch"
tar -xzf made/package/jobsmith-*.crate
check_install package --path jobsmith-*/
check_install git --git "file://$checkout" --rev "$(git -C "$checkout" rev-parse HEAD)"
