"""Notebooks as students hand them in: the released one, with cells changed."""

import json
import textwrap

from tests.support.bundled import ASSIGNMENT, COURSE, FOLDERS

FUNCTIONS = [exercise.function for exercise in COURSE.master.exercises]
REFERENCE = {cell.id: cell.source for cell in COURSE.master.cells}


class Notebook:
    def __init__(self, content=None):
        self.document = json.loads(content or (FOLDERS.student / ASSIGNMENT.notebook).read_bytes())
        self.cells = self.document["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])

    @classmethod
    def solved(cls, **sources):
        notebook = cls()
        for name, source in ({name: REFERENCE[name] for name in FUNCTIONS} | sources).items():
            notebook[name]["source"] = textwrap.dedent(source).strip("\n")
        return notebook

    def __getitem__(self, cell_id):
        return next(cell for cell in self.cells if cell.get("id") == cell_id)

    def add(self, source, after=None, kind="code"):
        cell = {"id": f"added{len(self.cells)}", "metadata": {}, "source": textwrap.dedent(source)}
        self.cells.insert(self.cells.index(self[after]) + 1 if after else len(self.cells), cell)
        return self.retype(cell["id"], kind)

    def copy(self, cell_id, source=None):
        twin = json.loads(json.dumps(self[cell_id])) | {"id": f"copy{len(self.cells)}"}
        twin["source"] = source or twin["source"]
        self.cells.insert(self.cells.index(self[cell_id]) + 1, twin)
        return self

    def remove(self, *cell_ids):
        self.cells[:] = [cell for cell in self.cells if cell["id"] not in cell_ids]
        return self

    def retype(self, cell_id, kind):
        cell = self[cell_id]
        cell.update(cell_type=kind, outputs=[], execution_count=None)
        if kind != "code":
            del cell["outputs"], cell["execution_count"]
        return self

    def without_metadata(self):
        for number, cell in enumerate(self.cells):
            cell.update(metadata={}, id=f"new{number}")
        return self

    def reversed(self):
        self.cells.reverse()
        return self

    def __bytes__(self):
        return json.dumps(self.document).encode()


def changed(function, old, new):
    """The reference's answer with one slip."""
    assert old in REFERENCE[function]
    return REFERENCE[function].replace(old, new)


OTHER_STYLE = {
    "add_word_counts": """
        %%time
        import re, warnings
        WORD = re.compile(r"\\S+")

        def add_word_counts(df):
            warnings.warn("an old habit")
            out = df.copy().reset_index(drop=True)
            out.insert(0, "words", [float(len(WORD.findall(s))) for s in df.sentence])
            return out
        0.8
    """,
    "rows_with_word": """
        !echo working
        def rows_with_word(frame, word):
            import sys
            print("looking for", word, file=sys.stderr)
            rows = frame.to_dict("records")
            rows = [r for r in rows if word.upper() in r["sentence"].upper().split()]
            return pd.DataFrame(rows, columns=frame.columns)
    """,
    "sklearn_predict": """
        from sklearn.pipeline import make_pipeline
        %time OPTIONS = {}
        OPTIONS["metric"] = "cosine"

        def sklearn_predict(train, texts, k, binary=False):
            steps = TfidfVectorizer(binary=binary), KNeighborsClassifier(k, **OPTIONS)
            model = make_pipeline(*steps)
            return list(model.fit(list(train.sentence), list(train.label)).predict(texts))
    """,
    "accuracy_curve": """
        from sklearn.metrics import *

        def accuracy_curve(X_train, y_train, X_dev, y_dev, ks):
            models = [KNeighborsClassifier(k).fit(X_train, y_train) for k in ks]
            parts = [("dev", X_dev, y_dev), ("train", X_train, y_train)]
            table = {n: [accuracy_score(y, m.predict(X)) for m in models] for n, X, y in parts}
            return pd.DataFrame({**table, "k": ks}, dtype="float32")
    """,
    "make_unbalanced": """
        def make_unbalanced(frame, rare):
            left, kept = sum(label != rare for label in frame["label"]) // 9, []
            for position, label in enumerate(frame["label"]):
                left -= label == rare
                if label != rare or left >= 0:
                    kept.append(position)
            display(len(kept))
            return frame.take(kept)
    """,
    "confident_mistakes": """
        confident_mistakes = lambda r, n: r.query("label != predicted").nlargest(n, "confidence")
    """,
    "best_settings": """
        def best_settings(trials):
            return trials.iloc[np.lexsort((trials.k, trials.dev_accuracy))[-1]].drop("dev_accuracy")
    """,
}

SLIPS = [
    ("add_word_counts", "text.split()", "text.split(' ')", "N2"),
    ("add_word_counts", "len(text.split())", "len(set(text.split()))", "N1"),
    ("add_word_counts", "len(text.split())", "len([w for w in text.split(' ') if w])", "N2"),
    ("add_word_counts", "frame.assign(", "frame[['sentence']].assign(", "N1"),
    ("add_word_counts", "return frame", "frame['words'] = 0; return frame", "N0"),
    ("rows_with_word", "text.lower().split()", "text.lower()", "N3"),
    ("rows_with_word", "text.lower().split()", "text.lower().split(' ')", "N3"),
    ("rows_with_word", "text.lower().split()", "text.split()", "N4"),
    ("rows_with_word", "word.lower() in", "word in", "N4"),
    ("rows_with_word", "frame[has_word]", "frame[has_word].drop_duplicates()", "N3"),
    ("rows_with_word", "frame[has_word]", "frame[has_word].sort_index()", "N4"),
    ("sklearn_predict", "(binary=binary)", "()", "N6"),
    ("sklearn_predict", "binary=False", "binary=True", "N5"),
    ("sklearn_predict", "binary=binary", "binary=binary, stop_words='english'", "N5"),
    ("sklearn_predict", "binary=binary", "binary=binary, sublinear_tf=True", "N5"),
    ("sklearn_predict", "binary=binary", "binary=binary, use_idf=False", "N5"),
    ("sklearn_predict", "n_neighbors=k", "n_neighbors=min(k, 3)", "N6"),
    ("sklearn_predict", '"cosine"', '"manhattan"', "N5"),
    ("sklearn_predict", '"cosine"', '"cosine", weights="distance"', "N5"),
    ("sklearn_predict", "fit_transform(", "fit([*train.sentence, *texts]).transform(", "N5"),
    ("accuracy_curve", "for k in ks", "for k in sorted(ks)", "N7"),
    ("accuracy_curve", "model.score(X_dev", "model.fit(X_dev, y_dev).score(X_dev", "N7"),
    ("accuracy_curve", "n_neighbors=k", "n_neighbors=k, p=1", "N7"),
    ("accuracy_curve", '"dev"])', '"dev"]).round(4)', "N7"),
    ("make_unbalanced", "// 9", "// 10", "N8"),
    ("make_unbalanced", "(~is_rare).sum() // 9", "round((~is_rare).sum() / 9)", "N8"),
    ("make_unbalanced", "(~is_rare).sum() // 9", "len(frame) // 12", "N8"),
    ("make_unbalanced", "(~is_rare).sum() // 9", "max(1, (~is_rare).sum() // 9)", "N8"),
    ("make_unbalanced", "// 9)]", "// 9)].sort_values('label')", "N9"),
    ("confident_mistakes", "ascending=False", "ascending=True", "N10"),
    ("confident_mistakes", "mistakes.sort_values", "mistakes.head(n).sort_values", "N10"),
    ("confident_mistakes", ".head(n)", ".head(n).head(5)", "N10"),
    ("confident_mistakes", "!=", "==", "N10"),
    ("best_settings", '["dev_accuracy", "k"]', '["k", "dev_accuracy"]', "N11"),
    ("best_settings", "ascending=False", "ascending=[False, True]", "N12"),
    ("best_settings", "trials.sort", "trials.round(2).sort", "N11"),
    ("best_settings", '.drop(columns="dev_accuracy")', "", "N11"),
    ("best_settings", '.drop(columns="dev_accuracy")', '[["stem", "k"]]', "N11"),
]
