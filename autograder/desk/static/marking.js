// The form of a mark: its running total, and a draft that stays in the browser until it is saved.
"use strict";

const DRAFT = "draft ";
const TEXT_FIELDS = ["score", "comment", "new_text", "new_points", "seen"];

function setUpMark(form) {
  const most = Number(form.dataset.most);
  const { score, comment, total } = form.elements;
  const boxes = [...form.querySelectorAll("[data-points]")];
  const chosen = () => boxes.filter((box) => box.checked);
  const onlyTakeOff = (items) => items.length > 0 && items.every((box) => box.dataset.points < 0);
  const read = () => ({
    ...Object.fromEntries(TEXT_FIELDS.map((name) => [name, form.elements[name].value])),
    items: chosen().map((box) => box.value),
    about: form.dataset.about,
  });
  const fill = (draft) => {
    for (const name of TEXT_FIELDS) if (name in draft) form.elements[name].value = draft[name];
    for (const box of boxes) box.checked = draft.items.includes(box.value);
    if (draft.new_text) form.elements.new_text.closest("details").open = true;
  };
  const name = DRAFT + form.dataset.draft;
  const cameBack = "cameBack" in form.dataset;
  const asStored = cameBack ? null : JSON.stringify(read());

  function update() {
    const typed = score.value.trim().replace(",", ".");
    const sum = chosen().reduce((points, box) => points + Number(box.dataset.points), Number(typed));
    const isKnown = (typed || chosen().length) && !Number.isNaN(sum);
    total.value = isKnown ? String(Number(Math.min(Math.max(sum, 0), most).toFixed(2))) : "?";
    const draft = JSON.stringify(read());
    if (draft === asStored) localStorage.removeItem(name);
    else localStorage.setItem(name, draft);
  }

  form.addEventListener("input", ({ target }) => {
    // Items that only take points off take them from full marks, whatever was switched before.
    if (boxes.includes(target)) {
      const before = boxes.filter((box) => box.checked !== (box === target));
      if (onlyTakeOff(before) && Number(score.value) === most) score.value = "";
      if (onlyTakeOff(chosen())) score.value ||= most;
    }
    update();
  });
  const onClick = (selector, act) => {
    for (const button of document.querySelectorAll(selector)) {
      button.hidden = false;
      button.addEventListener("click", () => {
        act(button.dataset);
        update();
        if (button.dataset.saves) form.querySelector("[value=save]").click();
      });
    }
  };
  onClick("[data-score]", (data) => {
    score.value = data.score;
    // Zero means zero, and full means full, so an item that says otherwise is taken off.
    for (const box of chosen()) box.checked = Number(data.score) ? box.dataset.points >= 0 : box.dataset.points <= 0;
  });
  onClick("[data-take]", (data) => {
    const theirs = JSON.parse(data.take);
    // A suggestion has no comment, and leaves the marker's own.
    fill({ ...theirs, comment: data.key ? comment.value : theirs.comment });
  });
  // The draft has the version that its marker saw, so it never replaces a mark that came later.
  if (!cameBack && localStorage.getItem(name)) fill(JSON.parse(localStorage.getItem(name)));
  update();
}

function listDrafts(notice) {
  const open = DRAFT + document.querySelector("[data-draft]")?.dataset.draft;
  for (const [name, text] of Object.entries(localStorage)) {
    const draft = name.startsWith(DRAFT) && name !== open && JSON.parse(text);
    if (!(draft?.comment || draft?.new_text)) continue;
    const link = Object.assign(document.createElement("a"), { href: name.split(" ")[1], textContent: draft.about, title: draft.comment });
    const forget = Object.assign(document.createElement("button"), { className: "small", textContent: "Discard" });
    forget.addEventListener("click", () => {
      localStorage.removeItem(name);
      location.assign(location.href);
    });
    notice.append(link, forget);
    notice.hidden = false;
  }
}

for (const stored of document.querySelectorAll("[data-stored]")) localStorage.removeItem(DRAFT + stored.dataset.stored);
document.querySelectorAll("form[data-draft]").forEach(setUpMark);
document.querySelectorAll("#drafts").forEach(listDrafts);
