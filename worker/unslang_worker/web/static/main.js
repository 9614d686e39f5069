import { dictionaryPage } from "./dictionary.js";
import { historyPage } from "./history.js";
import { queuePage } from "./queue.js";
import { startShell } from "./shell.js";
import { tryPage } from "./try.js";

const PAGES = {
  "/queue": ["Queue", queuePage],
  "/dictionary": ["Dictionary", dictionaryPage],
  "/history": ["History", historyPage],
  "/try": ["Try it", tryPage],
};

const path = location.pathname in PAGES ? location.pathname : "/queue";
const [title, page] = PAGES[path];
document.title = `${title} · unslang`;
await startShell(path);
page(document.querySelector("main"));
