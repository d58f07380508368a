// Keys, and parts that update. Every page also works without this.
"use strict";

const isTyping = (element) =>
  element.matches("textarea, select, input:not([type=checkbox], [type=radio])");

// A key presses or enters the element whose data-key names it.
document.addEventListener("keydown", (event) => {
  const target = event.target;
  if (event.key === "Escape") return target.blur();
  if (event.altKey || event.isComposing) return;
  const withControl = event.ctrlKey || event.metaKey;
  if (event.key === "Enter" && !withControl && target.dataset.enter) {
    event.preventDefault();
    return document.getElementById(target.dataset.enter).click();
  }
  const hasOwnUse = isTyping(target) || (event.key === "Enter" && target.matches("a, button, summary"));
  if (withControl ? event.key !== "Enter" : hasOwnUse) return;
  const element = document.querySelector(`[data-key="${CSS.escape(event.key)}"]`);
  if (!element) return;
  event.preventDefault();
  if (event.repeat) return;
  if (isTyping(element)) {
    element.closest("details")?.setAttribute("open", "");
    element.focus();
    if (element.matches("input")) element.select();
  } else {
    element.click();
  }
});

// A button that kept the focus after a mouse click would take the next Enter.
document.addEventListener("click", (event) => {
  if (event.detail && !isTyping(document.activeElement)) document.activeElement.blur();
});

// A second press must not send a decision twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  if (form.dataset.sent) event.preventDefault();
  form.dataset.sent = "yes";
  setTimeout(() => delete form.dataset.sent, 5000);
});

// While the page says that work is going on, ask again, and show the outcome when it ends.
async function follow() {
  const live = document.getElementById("live");
  if (!live) return;
  try {
    const text = await (await fetch(location.href)).text();
    const fresh = new DOMParser().parseFromString(text, "text/html").getElementById("live");
    if (!fresh) return location.reload();
    live.replaceChildren(...fresh.childNodes);
  } catch {
    live.textContent = "The desk is not answering. Is `autograder serve` still running?";
  }
  setTimeout(follow, 1500);
}
setTimeout(follow, 700);

// The browser's own way back keeps what was typed.
const goBack = document.getElementById("go-back");
if (goBack && history.length > 1) {
  goBack.hidden = false;
  goBack.addEventListener("click", () => history.back());
}
