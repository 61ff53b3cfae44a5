"use client";

import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { show } from "./notifier";
import { type BrowserSetting, useBrowserSetting, writeCursor } from "./preference";

const EXPLANATIONS: Record<BrowserSetting, string> = {
  unsupported: "They cannot work here. They need a desktop browser, and a console served over HTTPS or on localhost.",
  blocked: "This browser blocks notifications from the console. Allow them in its site settings.",
  off: "Off. Turn them on to hear when a request waits for you, even with the console’s tab in the background.",
  on: "On, for as long as a tab of the console is open and signed in.",
};

export function BrowserCard({ email }: { email: string }): ReactNode {
  const stored = useBrowserSetting(email);
  const [hasFailed, setFailed] = useState(false);
  const setting = hasFailed ? "unsupported" : stored;

  async function turnOn(): Promise<void> {
    const isGranted = (await Notification.requestPermission()) === "granted";
    try {
      // Phones grant the permission and then refuse to show anything from a page.
      if (isGranted)
        show({ title: "Notifications are on", lines: ["Requests will be announced like this."], url: location.href });
      writeCursor(email, isGranted ? "" : null);
    } catch {
      setFailed(true);
    }
  }

  return (
    <Card title="Browser notifications" description="For this browser only">
      <div className="flex flex-wrap items-center justify-between gap-3">
        <p role="status" className="text-muted">
          {EXPLANATIONS[setting]}
        </p>
        {(setting === "on" || setting === "off") && (
          <Button onClick={setting === "on" ? () => writeCursor(email, null) : turnOn}>
            {setting === "on" ? "Turn off" : "Turn on"}
          </Button>
        )}
      </div>
    </Card>
  );
}
