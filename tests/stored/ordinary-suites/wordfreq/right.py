def tokenize(text):
    cleaned = "".join(c if "a" <= c <= "z" or c == "'" else " " for c in text.lower())
    words = []
    for piece in cleaned.replace("''", " ").split():
        if piece.strip("'"):
            words.append(piece.strip("'"))
    return words


def count_words(text, stopwords=()):
    table = {}
    for word in tokenize(text):
        table[word] = table.get(word, 0) + 1
    for word in stopwords:
        table.pop(word, None)
    return table


def hapaxes(text):
    words = tokenize(text)
    return frozenset(w for w in words if words.count(w) == 1)


def print_top(text, k=3):
    table = count_words(text)
    for _ in range(min(k, len(table))):
        best = max(sorted(table), key=table.get)
        print(best.ljust(8), str(table.pop(best)).rjust(3), sep="")
