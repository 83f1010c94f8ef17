// Makes elements, and brings a page up to date without disturbing what the user is doing in it.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const parsed = (html) => new DOMParser().parseFromString(html, "text/html");

// A field keeps what was typed or chosen, unless the value that it was served with has changed.
const servedValue = (field) =>
  field.matches("select") ? [...field.options].find((option) => option.defaultSelected)?.value : field.getAttribute("value");

export function isChanged(field) {
  return field.value !== (servedValue(field) ?? (field.matches("select") ? field.options[0]?.value : ""));
}

function morph(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const isField = old.matches("select, input");
  const [before, chosen] = isField ? [servedValue(old), old.value] : [];
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    // Whether a fold is open is the user's choice, and `data-is-…` is a script's.
    if (name === "open" || name.startsWith("data-is-")) continue;
    if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== fresh.getAttribute(name)) old.setAttribute(name, fresh.getAttribute(name));
  }
  if (!old.hasAttribute("data-own")) morphChildren(old, fresh);
  if (!isField) return;
  if (before !== servedValue(old)) old.value = servedValue(old) ?? "";
  else if (old.value !== chosen && [...(old.options ?? [])].some((option) => option.value === chosen)) old.value = chosen;
}

// Children are matched by their ids, and those without one by their order. A script looks after
// the children of an element that is marked `data-own`.
export function morphChildren(old, fresh) {
  const keyOf = (node) => `${node.nodeName} ${node.id ?? ""}`;
  const spare = Map.groupBy([...old.childNodes], keyOf);
  const pairs = [...fresh.childNodes].map((child) => [spare.get(keyOf(child))?.shift(), child]);
  for (const unmatched of [...spare.values()].flat()) unmatched.remove();
  let next = old.firstChild;
  for (const [kept, child] of pairs) {
    if (kept) morph(kept, child);
    if (kept && kept === next) next = next.nextSibling;
    else old.insertBefore(kept ?? document.importNode(child, true), next);
  }
}

export function reveal(target) {
  for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  target.scrollIntoView({ block: "nearest" });
}

export function download(address, name) {
  element("a", { href: address, download: name }).click();
}
