// Keeps every table and formula of the site within its column, where a scroll bar would go unnoticed.
// What is a little too wide is scaled. What is much too wide has its formulas broken over lines first,
// and a table that would still be too small to read has each row's cells stacked.
const [WRAP_BELOW, STACK_BELOW] = [0.8, 0.66];

// A formula's lines, each cut wherever it may wrap: before an = or a + outside brackets, and at wide spaces.
function piecesOf(tex) {
  const lines = [[""]];
  let [groups, brackets] = [0, 0];
  const bare = tex.replace(/\\displaystyle|\\rlap|\\(begin|end)\{(aligned|split|align\*?)\}/g, " ")
    .replace(/\\dots(?=\s*[=+])/g, "\\cdots"); // as TeX would, had it seen what follows
  for (const token of bare.match(/\\\\(\[.*?\])?|\\[a-zA-Z]+|\\.|[^]/g)) {
    const line = lines.at(-1);
    if (["{", "\\left", "\\begin"].includes(token)) groups += 1;
    if (["}", "\\right", "\\end"].includes(token)) groups -= 1;
    if (["(", "["].includes(token)) brackets += 1;
    if ([")", "]"].includes(token)) brackets -= 1;
    if (groups > 0) line[line.length - 1] += token;
    else if (token.startsWith("\\\\")) lines.push([""]);
    else if (token === "&") line[line.length - 1] += /\S/.test(line.at(-1)) ? "\\; " : "";
    else if (["\\quad", "\\qquad"].includes(token)) line.push(line.pop() + token, "");
    else if (["=", "+"].includes(token) && !brackets && !/[_^]$/.test(line.at(-1))) line.push(`{}${token}`);
    else line[line.length - 1] += token;
  }
  return lines.map((line) => line.filter((piece) => piece.trim()));
}

function addWrappedCopy({ math, typesetRoot, display }) {
  if (typesetRoot.nextElementSibling?.matches(".in-pieces")) return;
  const copy = Object.assign(document.createElement("span"), { className: "in-pieces" });
  const style = display || math.includes("\\displaystyle") ? "\\displaystyle " : "";
  const addSpan = (parent) => parent.appendChild(document.createElement("span"));
  for (const pieces of piecesOf(math)) {
    const line = addSpan(copy);
    for (const piece of pieces) {
      // The terms of a sum stay together if they can.
      const sum = (piece.startsWith("{}+") && line.lastChild) || addSpan(line);
      sum.append(MathJax.tex2svg(style + piece, { display: false }));
    }
  }
  if (!copy.querySelector("[data-mjx-error]")) typesetRoot.after(copy);
}

function stack(table) {
  const headings = table.tHead?.rows[0]?.cells ?? [];
  for (const cell of table.querySelectorAll("tbody tr > *")) cell.dataset.heading = headings[cell.cellIndex]?.textContent.trim() ?? "";
  table.classList.add("stacked");
}

function fitToColumn(block) {
  const scale = () => Math.min(1, block.parentElement.clientWidth / block.scrollWidth);
  block.classList.remove("wrapped", "stacked");
  block.classList.add("measured");
  block.style.zoom = "";
  if (scale() < WRAP_BELOW) {
    MathJax.startup?.document.getMathItemsWithin(block).forEach(addWrappedCopy);
    block.classList.add("wrapped");
  }
  if (scale() < STACK_BELOW && block.tBodies) stack(block);
  // Text and borders do not shrink quite in step, so one try may not be enough.
  for (let zoom = scale(); zoom < 1 && zoom > 0.05; zoom *= 0.97) {
    block.style.zoom = zoom;
    if (block.getBoundingClientRect().width <= block.parentElement.clientWidth) break;
  }
  block.classList.remove("measured");
}

window.pageFitted = new Promise((loaded) => addEventListener("load", loaded)).then(async () => {
  await MathJax.startup?.promise; // a page with no maths has only the settings
  const blocks = [...document.querySelectorAll("article :is(table, div.math)")];
  const widths = new Map();
  const fitAll = () => blocks.forEach((block) => {
    const width = block.checkVisibility() && block.parentElement.clientWidth;
    if (width && width !== widths.get(block)) fitToColumn(block);
    widths.set(block, width);
  });
  fitAll();
  // The article changes size when the window does, when a sidebar slides in, and when a fold is opened.
  new ResizeObserver(() => requestAnimationFrame(fitAll)).observe(document.querySelector("article") ?? document.body);
});
