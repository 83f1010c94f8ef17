// The robot, the seed and the faults of a run, which outlast a reload. A fault keeps its object,
// even if the scene loses that.
import { drawn } from "./task.js";

const [form, list] = ["task", "faults"].map((id) => document.getElementById(id));
const settings = [...form.querySelectorAll("#conditions [name]")];
const valueKey = (setting) => (setting.type === "checkbox" ? "checked" : "value");
const field = (row, key) => row.querySelector(`[data-key=${key}]`);

function update() {
  const names = drawn?.movable ?? [];
  for (const row of list.children) {
    const [choice, offset] = [field(row, "block"), row.querySelector("[data-offset]")];
    const chosen = choice.value || names[0];
    const options = names.map((name) => new Option(name, name));
    if (chosen && !names.includes(chosen)) options.unshift(new Option(drawn ? `${chosen} (not in the scene)` : chosen, chosen));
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

function addFault(text = "") {
  const row = list.appendChild(document.getElementById("fault").content.firstElementChild.cloneNode(true));
  const [kind, block, offset] = text.split(":");
  if (kind) field(row, "kind").value = kind;
  if (block) field(row, "block").append(new Option(block, block));
  offset?.split(",").forEach((cm, axis) => (row.querySelectorAll("input")[axis].value = cm));
  update();
  return row;
}

function keep() {
  const values = Object.fromEntries(settings.map((setting) => [setting.name, setting[valueKey(setting)]]));
  sessionStorage.setItem("conditions", JSON.stringify({ values, faults: [...list.children].map(textOf) }));
}

const kept = JSON.parse(sessionStorage.getItem("conditions")) ?? { values: {}, faults: [] };
for (const setting of settings.filter(({ name }) => name in kept.values)) setting[valueKey(setting)] = kept.values[setting.name];
kept.faults.forEach((text) => addFault(text));

document.getElementById("add-fault").onclick = () => field(addFault(), "block").focus();
list.addEventListener("click", ({ target }) => target.matches("[data-remove]") && target.closest(".fault").remove());
list.onchange = update;
form.addEventListener("drawn", update);
form.addEventListener("gather", ({ detail }) => (detail.values.faults = [...list.children].map(textOf)));
addEventListener("pagehide", keep);
