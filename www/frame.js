// A figure for an iframe: the query holds its attributes, and the fragment its link.

import { SparseScope } from "./embed.js";

const figure = new SparseScope();
for (const [name, value] of new URLSearchParams(location.search)) {
  if (SparseScope.observedAttributes.includes(name)) figure.setAttribute(name, value);
}
const follow = () => location.hash && figure.setAttribute("link", location.hash);
addEventListener("hashchange", follow);
follow();
document.body.append(figure);
