# shellcheck shell=bash
# `boostyard optimize`: runs a small job through each of Boostyard's programs, and has Java cache
# the classes that they load and link. The launcher passes its Java, the flags common to all,
# that Java's version and the folder for the caches.
set -euo pipefail
java=$1
read -ra common <<<"$2"
version=$3
caches=$4
only=${5:-}
bin=${BASH_SOURCE[0]%/*}

if [ -n "$only" ] && [ "${*:5}" != --node ]; then
  echo "Usage: boostyard optimize [--node]"
  echo "Makes every command start sooner, from caches in this installation. Takes about a minute."
  echo "Run it again after upgrading Boostyard or Java."
  echo "      --node   Only a node's cache, which the first training also makes by itself."
  [[ $only == --help || $only == -h ]] && exit 0 || exit 2
fi
mkdir -p "$caches"
echo "$version" >"$caches/started"
rm -f "$caches/ready" "$caches"/*.aot

work=$(mktemp -d)
end_programs() {
  for pid in $(jobs -p); do kill "$pid" 2>/dev/null || true; done
  wait
}
finish() {
  local status=$?
  end_programs
  [ -e "$caches/ready" ] || { tail -n 20 "$work"/*.log && echo "boostyard: optimize failed"; } >&2
  rm -rf "$work" "$caches"/*.$$.part
  exit "$status"
}
trap finish EXIT

# The job runs in a home and a service of its own, whatever the caller's settings are.
unset "${!BOOSTYARD_@}" "${!DMLC_@}"
export BOOSTYARD_HOME=$work/home BOOSTYARD_KEEP_WARM_SECONDS=0 # Nodes record as they end.
# A cache holds no machine code, and so suits any processor. It holds no profiles either: those of
# so short a job would keep the code that is hot in a real one from the optimising compiler.
classes_only=(-XX:+UnlockDiagnosticVMOptions -XX:-AOTAdapterCaching -XX:-AOTRecordTraining)
recording() { echo "${classes_only[*]} -XX:AOTMode=record -XX:AOTConfiguration=$work/$1.conf"; }
quick=(-XX:+UseSerialGC -XX:TieredStopAtLevel=1)
record() {
  BOOSTYARD_JAVA_OPTS="$(recording "$1") ${quick[*]} -XX:-UseParallelGC" \
    exec "$bin/boostyard" "${@:2}" >"$work/$1.log" 2>&1
}

# Enough rows, and kinds of column, for a job to take the paths that a real one takes.
awk 'BEGIN {
  print "size,share,kind,flag,label"
  for (i = 0; i < 5000; i++)
    print i % 97 "," (i % 11 ? i / 499 : "") ",k" i % 7 "," i % 2 "," (i % 97 > 40 || i % 13 == 0)
}' >"$work/rows.csv"
job=("$work/rows.csv" --label label --valid "$bin/rows.parquet" --rounds 3 -p eta=0.1
  -p objective=binary:logistic -p max_depth=5 --out "$work/model.json")
touch "$work/model.json" # Replacing a file takes checks of its own.

# Written under another name first, since Java checks no more than a cache's header.
create() {
  "$java" "${common[@]}" "${@:3}" -XX:TieredStopAtLevel=1 -XX:AOTMode=create \
    "${classes_only[@]}" "-XX:AOTConfiguration=$2" \
    "-XX:AOTCache=$caches/$1.$$.part" -cp "$bin/../lib/boostyard-cli.jar" >"$work/$1.log" 2>&1
  mv "$caches/$1.$$.part" "$caches/$1.aot"
}
cache_node() {
  "$java" "${quick[@]}" -cp "$bin/../lib/boostyard-cli.jar" dev.boostyard.cli.BootJar \
    "$caches/jar.$$.part" >"$caches/flags.$$.part" 2>"$work/node.log"
  # Java knows a jar by its size and time, so that of a run beside this one can take its place.
  touch -r "$bin/../lib/boostyard-cli.jar" "$caches/jar.$$.part"
  mv "$caches/jar.$$.part" "$caches/node.jar"
  mv "$caches/flags.$$.part" "$caches/node.flags"
  ( # With the optimising compiler, without which a node would not use the Vector API.
    quick=(-XX:+UseSerialGC)
    BOOSTYARD_RECORDS_NODE=yes record node node "${job[@]}"
  )
  create node "$work/node.conf" -XX:ObjectAlignmentInBytes=64 \
    "-Xbootclasspath/a:$caches/node.jar" "@$caches/node.flags"
}

if [ -n "$only" ]; then
  echo "boostyard: preparing this installation, which takes a few seconds once" >&2
  cache_node
  echo "$version" >"$caches/ready"
  exit
fi

echo "boostyard: running a small job" >&2
record serve serve --no-agent --port 0 --grpc-port 0 &
service=$!
cache_node
until [ -s "$BOOSTYARD_HOME/url" ]; do
  kill -0 "$service"
  sleep 0.2
done
# The agent hands its environment on to its nodes.
JDK_JAVA_OPTIONS=$(recording 'rank-%p') record agent agent --slots 2 --overcommit-cpu &
(record client train "${job[@]}" --nodes 2)
end_programs

echo "boostyard: writing the caches" >&2
create serve "$work/serve.conf" &
service=$!
create agent "$work/agent.conf"
create client "$work/client.conf"
ranks=("$work"/rank-*.conf) # Rank 0 is started first.
create brief-node "${ranks[0]}"
wait "$service"
echo "$version" >"$caches/ready"
