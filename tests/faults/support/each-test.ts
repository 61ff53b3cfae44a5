import { beforeEach } from "vitest";
import { ROUNDS, SEED } from "./settings";

beforeEach(({ onTestFailed }) =>
  onTestFailed(({ task }) => {
    for (const error of task.result.errors) {
      error.message += `\nRepeat with: FAULT_SEED=${SEED} FAULT_ROUNDS=${ROUNDS} npm run test:faults`;
    }
  }),
);
