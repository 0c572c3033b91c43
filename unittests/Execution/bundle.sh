#!/usr/bin/env bash
# Packs a GPU bundle, moves it, and runs some of each suite on the simulator.
#
#   bundle.sh SOURCE BUILD
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

"$1/scripts/bundle/pack" "$work/packed" "$2"
cd "$work"
mv packed 'another place'
run='another place/run'

# Between them these load an artifact, hand-made kernels and vyre-run.
some='Faults.OnlyDivision*:Launch.BindsByName/*:RunTool.PrintsJson:BfsTool.PrintsWitnesses'
"$run" sim tests --gtest_filter="$some" | tee log
for suite in Execution Libraries Runtime; do
  sed -n "/^== ${suite}Tests/,/PASSED/p" log | grep -Eq 'PASSED +\] [1-9]'
done
# A suite that fails, here to open a file, fails the run.
if "$run" sim tests --gtest_flagfile=absent >log 2>&1; then exit 1; fi
grep -q '^== failed: RuntimeTests' log

[[ ! -d $2/python ]] || "$run" sim python | grep "^passed: Vyre's own arrays"

# No library comes from this machine.
tar -xzf 'another place/files.tar.gz'
for program in libexec/*; do
  bin/ld.so --library-path lib --list "$program" >log
  if grep '=> /' log; then exit 1; fi
done
[[ ! -x bin/vyre-bench ]] || "$run" sim bench --scale=8 --sim-scale=6 --rounds=1

# In the default run, what hangs or fails costs only its own result. Here the
# first smoke test hangs, the second fails, and the benchmark hangs.
mkdir -p troubled/bin
cp "$run" troubled
printf '#!/bin/sh\necho sim\n' >troubled/bin/vyre-run
printf '#!/bin/sh\nexec sleep 600\n' >troubled/bin/vyre-bench
printf '#!/bin/sh\necho "[       OK ] Last.Test"\n' >troubled/bin/OtherTests
cat >troubled/bin/LibrariesTests <<'END'
#!/bin/sh
case $* in
*BfsTool*) ;;
*Smoke.Fails*) echo '[       OK ] Smoke.Passes' ;;
*Smoke.Hangs*) printf '[ RUN      ] Smoke.Fails\n[  FAILED  ] Smoke.Fails\n' && exit 1 ;;
*) echo '[ RUN      ] Smoke.Hangs' && kill -ALRM $$ ;;
esac
END
chmod +x troubled/bin/*
tar -czf troubled/files.tar.gz -C troubled bin
if VYRE_STEP_SECONDS=1 troubled/run sim >log 2>&1; then exit 1; fi
for line in 'Smoke.Hangs (out of time)' 'Smoke.Fails (status 1)' 'OK ] Smoke.Passes' \
  'egraph --scale=10 (out of time)' 'OK ] Last.Test'; do
  grep -qF "$line" log
done
