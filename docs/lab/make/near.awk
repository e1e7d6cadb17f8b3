# Prints the word in known that typed is most likely a slip for, if there is one.
# It counts the letters that they share, so swapped letters cost nothing.
BEGIN {
	typed = toupper(typed)
	least = 4
	count = split(known, words, " ")
	for (w = 1; w <= count; w++) {
		rest = words[w]
		shared = 0
		for (i = 1; i <= length(typed); i++) {
			if ((at = index(rest, substr(typed, i, 1))) > 0) {
				rest = substr(rest, 1, at - 1) substr(rest, at + 1)
				shared++
			}
		}
		distance = length(rest) + length(typed) - shared
		if (index(words[w], typed) == 1 || index(typed, words[w]) == 1) distance = 1
		else if (shared < 3 && distance > 2) continue
		if (distance < least) { least = distance; best = words[w] }
	}
	print best
}
