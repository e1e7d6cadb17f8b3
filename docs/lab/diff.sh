#!/bin/sh
# Shows what step $1, from 2 to 7, changed from the step before, and lists the
# files of the packages that it adds. The book's changes.html shows the same.

cd "$(dirname "$0")/../.." || exit 1
if [ "$1" = 1 ]; then
	echo 'step 01 is the first; try STEP=02' >&2
	exit 1
fi
old=$(echo step0$(($1 - 1))-*)
new=$(echo step0"$1"-*)

for file in server.go main.go; do
	diff -u --strip-trailing-cr -L "$old/$file" -L "$new/$file" "$old/$file" "$new/$file"
	[ $? -le 1 ] || exit 1
done

added=$(find "$new" -name exercises -prune -o -name testdata -prune -o -name '*.go' ! -name '*_test.go' -print |
	grep -vxE "$new/(server|main)\.go" | LC_ALL=C sort)
# A step with no package of its own has all of its lesson in the diff.
echo "$added" | grep -q '/.*/' || exit 0
printf '\nNew files in this step. %s/README.md says which to read first.\n' "$new"
for file in $added; do
	printf '%5d lines  %s\n' $(($(wc -l <"$file"))) "$file"
done
