// The faults of a run, chosen from lists. Each keeps its object, even if the scene loses that.
import { drawn } from "./task.js";

const [form, list] = ["task", "faults"].map((id) => document.getElementById(id));
const field = (row, key) => row.querySelector(`[data-key=${key}]`);

function update() {
  const names = drawn?.movable ?? [];
  for (const row of list.children) {
    const [choice, offset] = [field(row, "block"), row.querySelector("[data-offset]")];
    const chosen = choice.value || names[0];
    const options = names.map((name) => new Option(name, name));
    if (chosen && !names.includes(chosen)) options.unshift(new Option(`${chosen} (not in the scene)`, chosen));
    if (options.map(({ text }) => text).join() !== [...choice.options].map(({ text }) => text).join()) choice.replaceChildren(...options);
    choice.value = chosen;
    offset.hidden = offset.disabled = field(row, "kind").value !== "offset";
  }
}

function textOf(row) {
  const [kind, block] = ["kind", "block"].map((key) => field(row, key).value);
  const offset = [...row.querySelectorAll("input")].map((input) => input.value || 0).join(",");
  return kind === "offset" ? `offset:${block}:${offset}` : `${kind}:${block}`;
}

document.getElementById("add-fault").onclick = () => {
  list.append(document.getElementById("fault").content.firstElementChild.cloneNode(true));
  update();
  field(list.lastElementChild, "block").focus();
};
list.addEventListener("click", ({ target }) => target.matches("[data-remove]") && target.closest(".fault").remove());
list.onchange = update;
form.addEventListener("drawn", update);
form.addEventListener("gather", ({ detail }) => (detail.values.faults = [...list.children].map(textOf)));
