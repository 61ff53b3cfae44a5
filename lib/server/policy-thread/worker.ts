import { parentPort } from "node:worker_threads";
import { type Job, TASKS } from "./tasks";

const port = parentPort!;
port.on("message", ({ task, input }: Job) => port.postMessage(Reflect.apply(TASKS[task], undefined, input)));
