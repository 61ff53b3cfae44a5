// Preloaded into a server, whose wall clock is then wrong by SKEW_MS. The embedded database's thread shares the clock.
const TrueDate = Date;
const now = () => TrueDate.now() + Number(process.env.SKEW_MS);

globalThis.Date = new Proxy(TrueDate, {
  construct: (_, given, target) => Reflect.construct(TrueDate, given.length > 0 ? given : [now()], target),
  get: (_, name) => (name === "now" ? now : TrueDate[name]),
});
