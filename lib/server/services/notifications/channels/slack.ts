import { wordingOf } from "../wording";
import type { Attempt, Sending } from "./attempt";
import { post } from "./post";

/** Slack reads these three as markup, and must get no other entity. */
function escaped(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function plainSection(text: string): object {
  return { type: "section", text: { type: "plain_text", text: escaped(text), emoji: false } };
}

/** The link is not a button, because Slack reports a button's clicks to an app that is not there. */
export function sendToSlack(url: string, sending: Sending): Promise<Attempt> {
  const { title, lines, linkLabel, url: link } = wordingOf(sending.message);
  const payload = {
    text: escaped(title),
    mrkdwn: false,
    parse: "none",
    unfurl_links: false,
    blocks: [
      plainSection([title, ...lines].join("\n")),
      { type: "section", text: { type: "mrkdwn", verbatim: true, text: `<${escaped(link)}|${linkLabel}>` } },
    ],
  };
  return post(url, JSON.stringify(payload), {}, sending);
}
