# shellcheck shell=sh disable=SC2086
# Kills a program that has no sandbox, and all that it started, when proofmark closes standard input or dies.
# The input gives its process group. $1 is a variable in its environment, which finds those that left the group.
trap '' INT TERM HUP
read -r group
read -r _
kill -s KILL -- "-$group"
for _ in 1 2 3 4 5 6 7 8 9 10; do
    left=$(grep -lsxzF -e "$1" /proc/[0-9]*/environ | cut -d/ -f3)
    [ -n "$left" ] || break
    kill -s KILL $left
done
