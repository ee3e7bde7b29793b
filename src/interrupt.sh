# shellcheck shell=sh disable=SC2086
# What an interrupted proofmark becomes. Arguments: the signal's number, the child processes, the paths to remove.
trap '' INT TERM HUP
exec 2>/dev/null
PATH=/usr/bin:/bin:$PATH signal=$1 children=$2
shift 2

# A child may have folders of its own to remove, so it gets five seconds.
kill -s TERM $children
tries=0
for child in $children; do
    while kill -s 0 "$child" && [ $((tries += 1)) -le 250 ]; do sleep 0.02; done
    kill -s KILL -- "-$child" || kill -s KILL "$child"
done

# A scanner may have made a folder read-only, or may write for a moment more.
for _ in 1 2 3 4 5; do
    rm -rf -- "$@" && break
    chmod -R u+rwX "$@"
    sleep 0.2
done

trap - INT TERM HUP
kill "-$signal" $$
exit $((128 + signal))
