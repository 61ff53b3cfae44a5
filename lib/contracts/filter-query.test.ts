import { expect, test } from "vitest";
import { filterOfQuery, queryOfFilter } from "./filter-query";

const read = (query) => filterOfQuery(new URLSearchParams(query));

test("reads values as people paste them, and writes back what it read", () => {
  const { filter, errors } = read(
    `person=+Ada@Example.com&digest=${"AB".repeat(32)}&type=vote&type=outcome&rule=&from=2027-01-31T09:00&to=2027-01-31`,
  );
  expect(errors).toEqual({});
  expect(filter).toEqual({
    person: "ada@example.com",
    digest: `sha256:${"ab".repeat(32)}`,
    types: ["vote", "outcome"],
    from: "2027-01-31T09:00:00Z",
    to: "2027-02-01T00:00:00Z",
  });
  expect(filterOfQuery(queryOfFilter(filter)).filter).toEqual(filter);
});

test.each([
  ["from=2027-02-30", "from"],
  ["from=2027-02-02&to=2027-02-01", "to"],
  ["agent=one&agent=two", "agent"],
  ["type=votes", "types"],
  ["digest=abc", "digest"],
])("refuses %s", (query, field) => expect(Object.keys(read(query).errors)).toEqual([field]));
