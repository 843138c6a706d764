import type { Device, Tab } from "../background/tab/tab.ts";
import type { Debugger, SessionId } from "./debugger.ts";

/** Settings also reach cross-site frames that come later. */
export class Emulation {
  constructor(
    private readonly cdp: Debugger,
    private readonly tab: Tab,
  ) {
    cdp.onEverySession((session) => this.apply(session));
  }

  async change(change: Device): Promise<undefined> {
    await this.cdp.attach();
    this.tab.addToDevice(change);
    await Promise.all([...this.cdp.sessions].map((session) => this.apply(session)));
    // The page sees its new size with its next frame.
    await this.tab.frames.connected[0]?.page.action.tick();
  }

  private async apply(session: SessionId): Promise<void> {
    const { cdp } = this;
    const { width, height, deviceScaleFactor, mobile, colorScheme, latitude, longitude, offline, userAgent } =
      this.tab.device ?? {};
    if (!session && (width ?? height ?? deviceScaleFactor ?? mobile) !== undefined) {
      const metrics = {
        width: width ?? 0,
        height: height ?? 0,
        deviceScaleFactor: deviceScaleFactor ?? 0,
        mobile: mobile ?? false,
      };
      // Zeros alone would leave the page at its last size.
      if (Object.values(metrics).some(Boolean)) await cdp.send("Emulation.setDeviceMetricsOverride", metrics);
      else await cdp.send("Emulation.clearDeviceMetricsOverride");
      await cdp.send("Emulation.setTouchEmulationEnabled", { enabled: Boolean(userAgent), maxTouchPoints: 5 });
    }
    if (userAgent !== undefined) await cdp.send("Emulation.setUserAgentOverride", { userAgent }, session);
    if (colorScheme) {
      const features = [{ name: "prefers-color-scheme", value: colorScheme === "no-preference" ? "" : colorScheme }];
      await cdp.send("Emulation.setEmulatedMedia", { features }, session);
    }
    if (!session && latitude !== undefined)
      await cdp.send("Emulation.setGeolocationOverride", { latitude, longitude, accuracy: 10 });
    if (offline !== undefined) {
      await cdp.send(
        "Network.emulateNetworkConditions",
        { offline, latency: 0, downloadThroughput: -1, uploadThroughput: -1 },
        session,
      );
    }
  }
}
