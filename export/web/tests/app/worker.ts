import { translateLines } from "./lines";

onmessage = async ({ data }) => postMessage(await translateLines(data).catch(String));
