"""Markdown as students and markers write it, and a way to compare two drawings of it."""

ANSWERS = [
    "| week | $|e_t|$ |\n|---|---:|\n| 1 | $|{-3}| = 3$ |",
    "| a | b |\n|---|---|\n| a short row |\n| a | long | row |",
    "- My table:\n\n  | a | b |\n  |---|---|\n  | 1 | 2 |\n- So it is best.",
    "1. First\n   | a | b |\n   |---|---|\n   | 1 | 2 |\n2. Second",
    "My results are:\nmethod | MAE\n--- | ---\nSES | 3.2\nHolt | **2.9**\nHolt wins.",
    "| a | b |\n|---|\n| too few | dashes |",
    "So $26/27 = 0.96 $ of the weeks, and $ x_1 * y_1 * z_1 $ too.",
    r"It costs \\$5, not \\$10.",
    r"It costs \$5, not \$10.",
    "It costs $5, not $10.",
    "Only $5.\n\nLater, $10.",
    r"$\hat y_{t+1|t} = \alpha y_t + (1-\alpha)\hat y_{t|t-1}$, with $\beta^* < \alpha^*$.",
    "Hence\n$$\n\\ell_t = 0.3 \\times 20\n+ 0.7 \\times 18\n$$\nas before.",
    "\\begin{align}\na &= b \\\\[4pt]\n- c &= d \\tag{7}\n\\end{align}",
    r"\\(a_1\\) and \\[b_2\\], but not \(c_3\).",
    r"$\text{MAPE} = 5\%$, $\text{beta_star}$, $\boxed{\phi \coloneqq 0.9}$ and $\alhpa$.",
    "$$x = \\begin{cases} 1 & y > 0 \\\\ 0 & \\text{else} \\end{cases}$$",
    "`fit.forecast($h$)` and\n```python\nif a < b:\n    cost = '$1 or $2'\n```",
    "    indented by mistake, with $x$\n\nNot this.",
    "If MAE<RMSE then 0.2 < alpha <0.5 & beta_star > 0, as 2*3*4 = 24.",
    "#Not a heading\n## A heading\nUnderlined\n---\n***\n> quoted\nstill quoted",
    "3) three\n4) four\n    - inner\n\n* star\n+ plus",
    "one  \ntwo<br>three\\\nfour\nfive",
    "~~wrong~~, about ~5 to ~10, **bold **, __init__, _lean_, m<sup>2</sup>, <u>this</u> &rarr; that",
    "See https://example.org/a_b_c, www.example.org and [the book](https://example.org/fpp3).",
    "<table><tr><th>$\\alpha$<td>0.2</table>\n\n<center>\n\n**centred**\n\n</center>",
]
COMMENT = r"It costs $5, not $10, and *not* \(x\) or \\[y\\]."
# What a reader can tell apart: the elements, their words, and each formula's structure.
OUTLINE = """(root) => {
  const outline = (node) => {
    if (node.nodeType === Node.TEXT_NODE) return node.data;
    if (node.nodeType !== Node.ELEMENT_NODE || node.matches(".jp-InternalAnchorLink, button")) return "";
    if (node.localName === "mjx-container") return outline(node.querySelector("math"));
    const inside = [...node.childNodes].map(outline).join("");
    if (["span", "div", "mstyle", "mpadded", "menclose"].includes(node.localName)) return inside;
    return ` <${node.localName}> ${inside} </${node.localName}> `;
  };
  return outline(root).replace(/\\s+/g, " ").trim();
}"""
