// Not a module, so that the chosen theme is set before anything is painted.
document.documentElement.style.colorScheme = localStorage.getItem("theme") ?? "";

document.addEventListener("click", ({ target }) => {
  if (target.id !== "theme") return;
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
  localStorage.setItem("theme", style.colorScheme);
});
