// The faults of a run, chosen from lists.

const form = document.getElementById("task");
const rows = () => [...form.querySelectorAll(".fault")];
const field = (row, key) => row.querySelector(`[data-key=${key}]`);

function update() {
  const scene = form.scene.value.trim().startsWith("@") ? "" : form.scene.value;
  const words = `${form.goal.value} ${scene}`.toLowerCase().split(/[\s,]+/);
  const others = `on the table ${form.dataset.surfaces} ${form.surfaces.value}`.toLowerCase().split(/[\s,]+/);
  const blocks = [...new Set(words)].filter((word) => word && !others.includes(word));
  for (const row of rows()) {
    const choice = field(row, "block");
    const chosen = choice.value;
    choice.replaceChildren(...blocks.map((block) => new Option(block, block, false, block === chosen)));
    row.querySelector("[data-offset]").hidden = field(row, "kind").value !== "offset";
  }
}

function textOf(row) {
  const [kind, block] = ["kind", "block"].map((key) => field(row, key).value);
  const offset = [...row.querySelectorAll("input")].map((input) => input.value).join(",");
  return kind === "offset" ? `offset:${block}:${offset}` : `${kind}:${block}`;
}

document.getElementById("add-fault").onclick = () => {
  document.getElementById("faults").append(document.getElementById("fault").content.cloneNode(true));
  update();
  field(rows().at(-1), "block").focus();
};
form.addEventListener("input", update);
form.addEventListener("gather", ({ detail }) => (detail.faults = rows().map(textOf)));
