// The page's start. Its models are files that run in the tab, or those of `kerasnmt serve`.
import { $, IS_SERVED } from "./elements.js";
import { offerFiles } from "./files.js";
import { offerServed } from "./served.js";

$("stalled").remove();
addEventListener("input", () => ($("error").textContent = ""), { capture: true });
const wanted = new URLSearchParams(location.search).get("model");
if (IS_SERVED) offerServed(wanted);
else offerFiles(wanted);
