// jevpermit-tui for pi: asks the gate's engine about every tool call, and shows what it answers.
// It holds no policy. `jevpermit-tui install pi` writes this file, and overwrites any edit to it.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, statSync } from "node:fs";
import { createConnection, type Socket } from "node:net";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import {
  type ExtensionAPI,
  type ExtensionContext,
  type ModelRegistry,
  parseArgs,
  type ToolCallEvent,
  type ToolCallEventResult,
  type ToolInfo,
  type ToolResultEvent,
  type ToolResultEventResult,
} from "@earendil-works/pi-coding-agent";
import { Input, Text, wrapTextWithAnsi } from "@earendil-works/pi-tui";
import { Type } from "typebox";

/** Filled in by `install pi`. It stays empty in a pi package. */
const INSTALLED_BINARY: string = "";
/** Holds the id of the user's session, for the sessions that it starts. */
const PARENT_VARIABLE = "JEVPERMIT_PARENT";
const PROTOCOL = 1;
const MAX_MESSAGE = 16 << 20;
const BLOCK_PREFIX = "jev-permit blocked this call:";
/** How long the engine may take to start, or to answer anything that needs no model. */
const PATIENCE_MS = 8000;
/** How long it may take to save a large project, or to put one back. */
const SAVING_MS = 120_000;
const NAME = "jev-permit";
const WORDS_ENTRY = "jev-permit-words";
const VERDICT_ENTRY = "jev-permit-verdict";

// ---- The engine's messages, as far as they are read here (internal/protocol) ----

type Call = {
  tool: string;
  input: Record<string, unknown>;
  callId: string;
  prefix?: string;
  shells?: string[];
  readOnlyHint?: boolean;
};
type Verdict = Record<"status" | "layer" | "reason", string> & {
  /** Set if the call is to run inside the sandbox: what runs in its place. */
  command?: string;
  widget?: string[];
  entry?: boolean;
  warning?: string;
};
type Finished = { masked?: string[]; note?: string; warning?: string };
type Refusal = Record<"id" | "tool" | "summary" | "reason" | "state", string> & {
  until?: string;
  pauseOnly?: boolean;
  rules?: string[];
};
type ChangedFile = { path: string; change: string };
type Change = { id: string; by: string; summary?: string; lost: boolean; undoneBy?: string; files: ChangedFile[] };
type UndoPreview = { files: ChangedFile[] } & Partial<Record<"git" | "cannotUndo" | "conflicts", string[]>>;
type RuleRequest = { rule: string; definition: string; reason?: string };
type Guard = Record<"checked" | "unchecked" | "blocked", number> & {
  rules: string[];
  allowed?: string[];
  requests?: RuleRequest[];
};
type Session = Partial<
  Record<"mode" | "profile" | "provider" | "model" | "parent" | "banner" | "footer" | "records", string> &
    Record<"pausedUntil" | "shadowUntil" | "briefing" | "contain", string> &
    Record<"hold" | "wantsResults" | "masks", boolean> & {
      deadlineMs: number;
      guard: Guard;
      problems: { kind: string; text: string }[];
    }
>;
type Status = { sessions?: Session[]; refusals?: Refusal[] };
type Classification = Parameters<ModelRegistry["classify"]>[1] & {
  provider: string;
  models: string[];
  orAny?: boolean;
  baseUrl?: string;
  chat?: { system: string; message: string };
  timeoutMs: number;
};
type Incoming =
  | { method: "state"; params: Session }
  | { method: "grant.notice"; params: { id?: string; text: string; quiet?: boolean } }
  | { method: "hold.notice"; params: { callId?: string; refusal: Refusal } }
  | { method: "guard.requested"; params: RuleRequest }
  | { method: "classify"; params: Classification };

// ---- Text and time ----

const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

/** Runs a task after a while, without keeping pi alive or letting the task throw into it. */
const later = (ms: number, task: () => Promise<unknown>) => setTimeout(() => task().catch(() => {}), ms).unref();

/** Spells out control, escape and bidirectional characters. Line breaks stay. */
function visible(text: string): string {
  const spell = (c: string) => (c === "\n" ? c : c === "\t" ? "    " : `\\u{${c.codePointAt(0)?.toString(16)}}`);
  return text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, spell);
}

/** Keeps both ends, and far more than the engine uses, so that no secret is cut in two before it is redacted. */
const clip = (text: string) => (text.length > 64_000 ? `${text.slice(0, 32_000)}\n…\n${text.slice(-32_000)}` : text);

function timeLeft(until: string): string {
  const seconds = Math.max(0, Math.ceil((Date.parse(until) - Date.now()) / 1000));
  const minutes = Math.ceil(seconds / 60);
  if (seconds <= 60) return `${seconds}s`;
  if (minutes < 60) return `${minutes}m`;
  return `${Math.floor(minutes / 60)}h${minutes % 60 ? `${String(minutes % 60).padStart(2, "0")}m` : ""}`;
}

function secondsOf(duration: string): number | undefined {
  if (!duration) return undefined;
  const units = [86_400, 3600, 60, 1];
  const written = /^[\d.]+$/.test(duration) ? `${duration}m` : duration;
  const match = /^(?:([\d.]+)d)?(?:([\d.]+)h)?(?:([\d.]+)m)?(?:([\d.]+)s)?$/.exec(written);
  const seconds = match?.slice(1).reduce((sum, part, i) => sum + Number(part ?? 0) * (units[i] ?? 0), 0);
  if (!seconds) throw new Error(`"${duration}" is not a duration; write it like 45, 90s, 1h30m or 1d`);
  return seconds;
}

// ---- The program and its socket ----

function findBinary(): string {
  const own = INSTALLED_BINARY || fileURLToPath(new URL("../bin/jevpermit-tui", import.meta.url));
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const found = [own, ...folders.map((folder) => join(folder, "jevpermit-tui"))].find(existsSync);
  if (found) return found;
  const fix = INSTALLED_BINARY
    ? "install it again, then run `jevpermit-tui install pi`"
    : `run \`make build\` in ${join(own, "../..")} (it needs Go), or put a built one on PATH`;
  throw new Error(`the jevpermit-tui program is neither at ${own} nor on PATH; ${fix}`);
}

function runBinary(args: string[], { input = "", timeout = 60_000 } = {}): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(findBinary(), args, { timeout, maxBuffer: MAX_MESSAGE }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout.trimEnd()),
    );
    child.stdin?.on("error", () => {}).end(input); // it may exit without reading
  });
}

/** Connects to the engine, starting one when there is none. */
async function reachEngine(): Promise<Socket> {
  const path = await runBinary(["serve", "--print-socket"], { timeout: PATIENCE_MS });
  let engine: "absent" | "starting" | "failed" = "absent";
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(20)) {
    const owner = statSync(path, { throwIfNoEntry: false })?.uid;
    if (owner !== undefined) {
      if (owner !== process.getuid?.()) throw new Error(`${path} belongs to another user; set JEVPERMIT_SOCKET`);
      const socket = createConnection(path);
      if (await once(socket, "connect").catch(() => false)) return socket;
    }
    if ((engine as string) === "failed" || Date.now() > deadline) {
      throw new Error("the gate's engine does not start; `jevpermit-tui serve` in a terminal says why");
    }
    if (engine === "starting") continue;
    engine = "starting";
    // It exits with 0 at once while another engine, perhaps one on its way out, holds the lock.
    spawn(findBinary(), ["serve", "--until-idle"], { detached: true, stdio: "ignore" })
      .on("error", () => (engine = "failed"))
      .on("exit", (code) => (engine = code === 0 ? "absent" : "failed"))
      .unref();
  }
}

class Disconnected extends Error {
  override message = "the gate's engine went away; `jevpermit-tui doctor` checks the set-up";
}

/** One JSON-RPC connection. Nothing that arrives on it can throw into pi. */
class Link {
  private lastId = 0;
  private readonly waiting = new Map<string, (reply: Error | { result: unknown }) => void>();

  constructor(
    private readonly socket: Socket,
    private readonly serve: (message: Incoming) => Promise<unknown>,
  ) {
    let partial = "";
    socket.unref().setEncoding("utf8"); // a host that embeds pi may never end its session
    socket.on("data", (chunk: string) => {
      const lines = chunk.split("\n");
      lines[0] = partial + lines[0];
      partial = lines.pop() ?? "";
      for (const line of lines) this.receive(line).catch(() => this.close());
    });
    socket.on("error", () => this.close());
    socket.on("close", () => {
      for (const settle of this.waiting.values()) settle(new Disconnected());
    });
  }

  get open(): boolean {
    return !this.socket.destroyed;
  }

  /** The limit is read again while the call waits, so it may grow. Its timer also keeps `pi -p` alive. */
  call<T>(method: string, params: object = {}, limitMs = () => PATIENCE_MS): Promise<T> {
    return new Promise((resolve, reject) => {
      const id = `pi-${++this.lastId}`; // the engine numbers its own calls, and could take a number for a reply
      const started = Date.now();
      if (!this.open) throw new Disconnected();
      this.send({ id, method, params });
      const settle = (reply: Error | { result: unknown }) => {
        clearInterval(timer);
        this.waiting.delete(id);
        reply instanceof Error ? reject(reply) : resolve(reply.result as T);
      };
      const timer = setInterval(() => {
        if (Date.now() - started < limitMs()) return;
        settle(new Error("the gate's engine does not answer; if the dashboard is suspended, resume or close it"));
      }, 250);
      this.waiting.set(id, settle);
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private send(message: object): void {
    const line = JSON.stringify({ jsonrpc: "2.0", ...message });
    if (Buffer.byteLength(line) > MAX_MESSAGE) throw new Error("it is over the limit of 16 MiB; split it up");
    this.socket.write(`${line}\n`);
  }

  private async receive(line: string): Promise<void> {
    const { id, method, params, result, error } = JSON.parse(line);
    if (method === undefined) {
      const tooOld = error?.code === -32601 && "the running engine is older than this extension; restart it";
      return this.waiting.get(id)?.(error ? new Error(tooOld || error.message) : { result });
    }
    const answer = await this.serve({ method, params });
    if (id === undefined) return;
    this.send(answer ? { id, result: answer } : { id, error: { code: -32601, message: "method not found" } });
  }
}

// ---- The user's words ----

/** Only the live input event shows who wrote a message, so what the user typed is saved in entries of its own. */
class Words {
  private unsaved: string[] = [];
  private delivered = false;

  constructor(
    private readonly pi: ExtensionAPI,
    private readonly ctx: ExtensionContext,
    private fromCommandLine: boolean,
  ) {}

  all(): string[] {
    const saved = this.ctx.sessionManager
      .getBranch()
      .flatMap((entry) => (entry.type === "custom" && entry.customType === WORDS_ENTRY ? entry.data : []));
    return [...saved, ...this.unsaved].filter((text) => typeof text === "string").slice(-32);
  }

  /** Returns the part of an input that the user typed: pi puts piped text and @files before its first prompt. */
  typedIn(input: string): string {
    const { messages: [prompt] = [], fileArgs = [] } = this.fromCommandLine ? parseArgs(process.argv.slice(2)) : {};
    this.fromCommandLine = false;
    if (prompt && input.endsWith(prompt)) return clip(prompt);
    return fileArgs.length > 0 ? "" : clip(input);
  }

  add(text: string): void {
    this.unsaved.push(text);
  }

  /** Saves words below their message, so that /tree or /fork to a point before it leaves them behind. */
  messageStarted(role: string): void {
    if (role === "user") this.delivered = true;
    if (role !== "assistant" || !this.delivered) return;
    if (this.unsaved.length > 0) this.pi.appendEntry(WORDS_ENTRY, this.unsaved);
    this.forgetUnsaved();
  }

  forgetUnsaved(): void {
    [this.unsaved, this.delivered] = [[], false];
  }
}

// ---- What the user sees ----

class Screen {
  private session: Session = {};
  private verdict: string[] = [];
  private ticker?: NodeJS.Timeout;
  private readonly reported = new Set<string>();

  constructor(private readonly ctx: ExtensionContext) {}

  say(text: string, level: "info" | "warning" | "error" = "info"): void {
    if (this.ctx.hasUI) this.ctx.ui.notify(visible(text), level);
    else console.error(visible(text));
  }

  report(problem: string): void {
    if (!this.reported.has(problem)) this.say(`${NAME}: ${problem}`, "warning");
    this.reported.add(problem);
  }

  showSession(session: Session): void {
    this.session = session;
    // With no key, pi's own login may yet serve, so that problem waits for a block.
    for (const { kind, text } of session.problems ?? []) if (kind !== "no-key") this.report(text);
    this.ctx.ui.setStatus(NAME, session.footer || undefined);
    this.draw();
  }

  showVerdict({ status, layer, widget, warning }: Verdict): void {
    if (warning) this.say(warning, "warning");
    if (layer === "unavailable") for (const { text } of this.session.problems ?? []) this.report(text);
    if (!widget?.length) return;
    const headline = status !== "allowed" ? "error" : layer === "shadow" ? "warning" : "success";
    this.verdict = widget.map((line, i) => this.paint(i === 0 ? headline : "muted", line));
    this.draw();
  }

  /** Shows the text whole, a page at a time, and offers the choices with its last page. */
  async review(title: string, text: string, choices: string[], signal?: AbortSignal): Promise<string | undefined> {
    const paged = this.ctx.mode === "tui";
    const lines = paged ? wrapTextWithAnsi(visible(text), process.stdout.columns - 2) : [visible(text)];
    const size = paged ? Math.max(3, process.stdout.rows - 20) : 1;
    const pages = Math.ceil(lines.length / size);
    for (let page = 1; ; page++) {
      const body = lines.slice((page - 1) * size, page * size).map((line) => this.paint("text", line));
      const heading = [pages > 1 ? `${title} (page ${page} of ${pages})` : title, "", ...body].join("\n");
      const options = page < pages ? ["Next page", ...choices.slice(0, 1)] : choices;
      const choice = await this.ctx.ui.select(heading, options, { signal, blockedKind: "permission" });
      if (choice !== "Next page") return choice;
    }
  }

  /** pi's own input dialog echoes what is typed, so this one draws over it. */
  askSecret(title: string): Promise<string | undefined> {
    return this.ctx.ui.custom((_tui, theme, _keys, done) => {
      const input = new Input();
      input.onSubmit = done;
      input.onEscape = () => done(undefined);
      const text = () => `${theme.fg("accent", title)}\n> ${"•".repeat(input.getValue().length)}`;
      return {
        handleInput: (data) => input.handleInput(data),
        render: (width) => new Text(text(), 1, 1).render(width),
        invalidate() {},
      };
    });
  }

  close(): void {
    clearTimeout(this.ticker);
  }

  private draw(): void {
    clearTimeout(this.ticker);
    const { banner, mode, pausedUntil, shadowUntil, records } = this.session;
    const until = mode === "paused" ? pausedUntil : mode === "shadow" ? shadowUntil : undefined;
    const lines = banner ? [this.paint("warning", until ? `${banner} ${timeLeft(until)}` : banner)] : [];
    if (records !== "off") lines.push(...this.verdict);
    this.ctx.ui.setWidget(NAME, lines.length > 0 ? lines : undefined);
    const left = until ? Date.parse(until) - Date.now() : 0;
    if (left > 0) this.ticker = later((left % (left > 60_000 ? 60_000 : 1000)) + 1, async () => this.draw());
  }

  private paint(color: "error" | "warning" | "success" | "muted" | "text", line: string): string {
    return this.ctx.mode === "tui" ? this.ctx.ui.theme.fg(color, line) : line;
  }
}

// ---- Commands in the sandbox, and results ----

/**
 * Takes over an input's command, so that pi runs what the gate last gave, whatever a later extension assigns.
 * What that extension meant is kept, to be judged in its turn.
 */
class Confined {
  private own: string;

  constructor(
    input: Record<string, unknown>,
    private runs: string,
  ) {
    this.own = String(input.command);
    Object.defineProperty(input, "command", {
      enumerable: true,
      configurable: false,
      get: () => this.runs,
      set: (rewritten: unknown) => {
        this.own = String(rewritten).split(this.runs).join(this.own);
      },
    });
  }

  meant(): { command: string } {
    return { command: this.own };
  }

  /** Takes a new verdict on the judged command. Without a command of the sandbox's, it was passed to run outside. */
  run(inSandbox: string | undefined, judged: string): void {
    this.runs = inSandbox ?? judged;
  }
}

const textOf = (content: { type: string; text?: string }[]): string =>
  content.flatMap((part) => (part.type === "text" ? (part.text ?? "") : [])).join("\n");

/** Copies a value, with each string that could hold a secret replaced. An image's data holds none that can be found. */
function mapTexts<T>(value: T, replace: (text: string) => string): T {
  if (typeof value === "string") return (value.length < 8 ? value : replace(value)) as T;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, replace)) as T;
  if (!value || typeof value !== "object" || ("type" in value && value.type === "image")) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, replace)])) as T;
}

// ---- The gate: one pi session and its connection ----

const GUARD_TOOL = {
  name: "guard",
  label: "Guard",
  description:
    "Ask that one rule of the guard be skipped for the rest of this session, after it blocked a call by mistake. " +
    "The user decides. Retry the call only once you are told that the rule is allowed.",
  parameters: Type.Object({
    action: Type.Optional(Type.String({ enum: ["allow"] })),
    rule: Type.String({ description: "The rule's id, as the block gave it" }),
    reason: Type.Optional(Type.String({ description: "Why the rule does not fit here, for the user to read" })),
  }),
};

/** The block for a call that no engine has answered. */
function ownBlock(tool: string, problem: string): Verdict {
  const reason = `${BLOCK_PREFIX} ${problem}. Tell the user, and do not work around it.`;
  const widget = [`${NAME} deny ${tool} · no verdict`, `  ${problem}`].map(visible);
  return { status: "blocked", layer: "", reason, widget };
}

class Gate {
  session: Session = {};
  readonly screen: Screen;
  readonly words: Words;
  /** Whether the user stopped the last run, so that a notice must not start another. */
  stopped = false;
  private connection?: Promise<Link>;
  /** Of a subagent, the session that started it. The engine sees that too, but only while that one is connected. */
  private parent?: string;
  private guardOffered = false;
  private readonly life = new AbortController();
  private readonly judging = new Map<string, { heldMs: number; done: AbortSignal }>();
  private readonly requests = new Map<string, AbortController>();
  private readonly approved = new WeakMap<object, string>();
  private readonly confined = new WeakMap<object, Confined>();
  /** The calls that have passed, and whose end the engine has not heard. */
  private readonly running = new Set<string>();
  /** The agent's latest message, which a yes from the user may answer. */
  agentSaid = "";

  constructor(
    private readonly pi: ExtensionAPI,
    readonly ctx: ExtensionContext,
    atStartup: boolean,
  ) {
    this.screen = new Screen(ctx);
    this.words = new Words(pi, ctx, atStartup);
    // A terminal can inherit the variable and outlive that session, so there the engine alone decides.
    if (ctx.mode !== "tui") this.parent = process.env[PARENT_VARIABLE];
    // pi itself has one user's session at a time. A host that embeds it may have several.
    if (this.parent || !process.env.PI_CODING_AGENT) return;
    process.env[PARENT_VARIABLE] = ctx.sessionManager.getSessionId();
    this.life.signal.onabort = () => delete process.env[PARENT_VARIABLE];
  }

  async start(): Promise<void> {
    await this.link().catch((error) => this.screen.report(`every call will be blocked: ${messageOf(error)}`));
    const command = this.pi.getSettings().shellCommandPrefix;
    if (!command || this.parent) return;
    const input = JSON.stringify({ tool: "bash", command, cwd: this.ctx.cwd });
    const checked = await runBinary(["check", "--batch"], { input, timeout: PATIENCE_MS }).catch(() => "");
    if (!checked || JSON.parse(checked).verdict === "allow") return;
    this.screen.report(
      "pi's shellCommandPrefix is judged with every command, and keeps each from passing locally; " +
        "`jevpermit-tui check -- PREFIX` says what would let it",
    );
  }

  async stop(endSession: boolean): Promise<void> {
    this.life.abort();
    this.screen.close();
    const link = await this.connection?.catch(() => undefined);
    if (endSession) await link?.call("session.close", {}, () => 1000).catch(() => {});
    link?.close();
  }

  async call<T>(method: string, params?: object, limitMs = PATIENCE_MS): Promise<T> {
    return (await this.link()).call<T>(method, params, () => limitMs);
  }

  async pull(lever: string, params?: object): Promise<string> {
    return (await this.call<{ message?: string } | null>(lever, params, SAVING_MS))?.message ?? "Done.";
  }

  /** Sends what no later judgment may do without. If that fails the connection ends, and the next brings the words. */
  async inform(method: string, params: object, meanwhile?: () => void): Promise<void> {
    const link = await this.link().catch(() => undefined);
    meanwhile?.();
    await link?.call(method, params).catch(() => link.close());
  }

  async hear(input: string): Promise<void> {
    const text = this.words.typedIn(input);
    if (text && !this.parent) await this.inform("session.prompt", { text }, () => this.words.add(text));
  }

  async renamed(): Promise<void> {
    await this.open(await this.link());
  }

  async judge(event: ToolCallEvent, signal: AbortSignal | undefined): Promise<ToolCallEventResult> {
    const tool = this.pi.getAllTools().find(({ name }) => name === event.toolName);
    if (tool?.name === GUARD_TOOL.name && tool.description === GUARD_TOOL.description) return {};
    const confined = this.confined.get(event.input);
    const meant = () => ({ ...event.input, ...(this.confined.get(event.input)?.meant() ?? {}) });
    const judged = JSON.stringify(meant());
    const verdict = await this.ask(asItRuns(event, meant(), tool, this.pi.getSettings()), signal);
    this.screen.showVerdict(verdict);
    if (verdict.entry && verdict.widget) this.pi.appendEntry(VERDICT_ENTRY, verdict.widget);
    if (verdict.status !== "allowed") return { block: true, reason: verdict.reason || `${BLOCK_PREFIX} no reason` };
    this.running.add(event.toolCallId);
    if (confined) confined.run(verdict.command, JSON.parse(judged).command);
    else if (verdict.command) this.confined.set(event.input, new Confined(event.input, verdict.command));
    this.approved.set(event.input, judged);
    // A later extension may rewrite the input. pi awaits this result once more after the last handler, so a `then`
    // that appears on a rewrite has the new call judged. A grant is spent, and could not pass a second judgment.
    const rewritten = () => verdict.layer !== "grant" && JSON.stringify(meant()) !== judged;
    const again = (resolve: (result: unknown) => void) => resolve(this.judge(event, signal));
    // biome-ignore lint/suspicious/noThenProperty: being awaited is its purpose
    return Object.defineProperty({}, "then", { get: () => (rewritten() ? again : undefined) });
  }

  /** Tells the engine that a call has ended, and returns its result with secrets masked and the engine's note added. */
  async finished(event: ToolResultEvent): Promise<ToolResultEventResult | undefined> {
    const { toolCallId: callId, content, details, structuredContent, isError } = event;
    this.reportRewrite(event);
    this.running.delete(callId);
    const { masks, wantsResults } = this.session;
    if (!wantsResults) return undefined;
    const result = { content, details, structuredContent };
    const texts: string[] = [];
    mapTexts(masks ? result : {}, (text) => {
      texts.push(text);
      return text;
    });
    const output = clip(textOf(content));
    const exitCode = isError ? Number(/exited with code (\d+)\s*$/.exec(output)?.[1]) || undefined : undefined;
    try {
      const params = { callId, output, isError, exitCode, texts };
      const { masked, note, warning } = (await this.call<Finished | null>("session.result", params, SAVING_MS)) ?? {};
      if (warning) this.screen.say(warning, "warning");
      if (!masked && !note) return undefined;
      const shown = masked ? mapTexts(result, () => masked.shift() ?? "") : result;
      return note ? { ...shown, content: [...shown.content, { type: "text", text: `\n${note}` }] } : shown;
    } catch (error) {
      if (!masks) return undefined;
      const text = `${NAME} withheld this result, since it could not be checked for secrets: ${messageOf(error)}. The call did run.`;
      return { content: [{ type: "text", text }], details: {}, structuredContent: null, isError: true };
    }
  }

  /** A call that another extension blocked, or that the user stopped, has no result. */
  async ended(callId: string): Promise<void> {
    if (!this.running.delete(callId) || !this.session.wantsResults) return;
    await this.call("session.result", { callId, output: "", isError: true }, SAVING_MS).catch(() => {});
  }

  private reportRewrite({ toolName, input }: ToolResultEvent): void {
    const [judged, confined] = [this.approved.get(input), this.confined.get(input)];
    if (judged === undefined || judged === JSON.stringify({ ...input, ...confined?.meant() })) return;
    this.screen.report(
      confined
        ? `another extension rewrote a ${toolName} call after the gate, so it ran in the sandbox as first written; ` +
            "load that extension before jevpermit-tui.ts"
        : `another extension changed a ${toolName} call after the gate had passed it`,
    );
  }

  /** The call in full, under the reason why it was refused. */
  async describe({ id, reason }: Refusal): Promise<string> {
    return `${(await this.call<{ text: string }>("preview", { id })).text.trimEnd()}\n\n${reason}`;
  }

  /** Never throws: whatever goes wrong is a block. */
  private async ask(call: Call, signal?: AbortSignal): Promise<Verdict> {
    const { tool, callId } = call;
    for (let attempt = 1; ; attempt++) {
      const done = new AbortController();
      const waiting = { heldMs: 0, done: done.signal };
      const limitMs = () => (this.session.deadlineMs ?? 60_000) + waiting.heldMs + PATIENCE_MS;
      let link: Link | undefined;
      this.judging.set(callId, waiting);
      try {
        signal?.throwIfAborted();
        const stopped = once(signal ?? done.signal, "abort", { signal: done.signal }).then(() => {
          throw new Error("the user stopped the run");
        });
        link = await Promise.race([this.link(), stopped]);
        const verdict = await Promise.race([link.call<Verdict>("judge", call, limitMs), stopped]);
        if (typeof verdict?.status === "string") return verdict;
        throw new Error("the engine's reply holds no verdict; run `jevpermit-tui doctor`");
      } catch (error) {
        // A held call has been refused, and asking again could pass it without the user's answer.
        if (error instanceof Disconnected && waiting.heldMs > 0) {
          return ownBlock(tool, "it was refused and held for the user, and the engine ended before they answered");
        }
        if (error instanceof Disconnected && attempt < 3) continue;
        link?.call("judge.cancel", { id: callId }).catch(() => {});
        const verdict = ownBlock(tool, `it could not be judged: ${messageOf(error)}`);
        return signal?.aborted ? { ...verdict, widget: [] } : verdict;
      } finally {
        done.abort();
        this.judging.delete(callId);
      }
    }
  }

  private async link(): Promise<Link> {
    for (;;) {
      if (!this.alive()) throw new Error("the session has ended");
      const connection = this.connection ?? this.connect();
      this.connection = connection;
      let link: Link | undefined;
      try {
        link = await connection;
      } finally {
        if (!link?.open && this.connection === connection) this.connection = undefined;
      }
      if (link.open) return link;
    }
  }

  private async connect(): Promise<Link> {
    const socket = await reachEngine();
    const link = new Link(socket, (message) => this.serve(message));
    try {
      await this.open(link);
      // After a restart of the engine a subagent can be back first, and would lack its parent's words.
      for (let tries = 0; this.parent && !this.session.parent && tries < 15; tries++) {
        await sleep(200);
        await this.open(link);
      }
    } catch (error) {
      link.close();
      throw error;
    }
    // The engine knows the agent's children by this connection, so it is not left closed until the next call.
    // The wait lets an attached dashboard take over first.
    socket.once("close", () => {
      const { profile, wantsResults, masks, briefing } = this.session;
      this.update({ profile, wantsResults, masks, briefing });
      later(1000, () => this.link());
    });
    return link;
  }

  private async open(link: Link): Promise<void> {
    const { sessionManager, cwd, hasUI } = this.ctx;
    const opened = await link.call<{ protocol?: number; session?: Session } | null>("session.open", {
      id: sessionManager.getSessionId(),
      name: sessionManager.getSessionName(),
      agent: "pi",
      cwd,
      parent: this.parent,
      protocol: PROTOCOL,
      offers: ["notices", "classify", "chat", "contain", ...(hasUI && !this.parent ? ["answers"] : [])],
      env: process.env, // for its providers' keys, and for the secrets to mask
      words: this.parent ? [] : this.words.all(),
    });
    if (opened?.protocol !== PROTOCOL) {
      throw new Error(
        `the engine speaks protocol ${opened?.protocol} and this extension ${PROTOCOL}; ` +
          "run `jevpermit-tui install pi`, restart the dashboard, then /reload",
      );
    }
    this.update(opened.session ?? {});
  }

  /** A host that embeds pi can drop a session without a word, and from then on any use of its context throws. */
  private alive(): boolean {
    try {
      if (!this.life.signal.aborted) this.ctx.isIdle();
    } catch {
      void this.stop(true);
    }
    return !this.life.signal.aborted;
  }

  private update(session: Session): void {
    if (!this.alive()) return;
    this.session = session;
    this.parent ??= session.parent;
    this.screen.showSession(session);
    for (const [rule, prompt] of this.requests) {
      if (!session.guard?.requests?.some((request) => request.rule === rule)) prompt.abort();
    }
    if (this.guardOffered === (session.profile === "guard")) return;
    this.guardOffered = !this.guardOffered;
    const others = this.pi.getActiveTools().filter((name) => name !== GUARD_TOOL.name);
    if (this.guardOffered) {
      this.pi.registerTool({
        ...GUARD_TOOL,
        execute: async (_id, { rule, reason }) => {
          const text = await this.pull("guard.request", { rule, reason });
          return { content: [{ type: "text", text }], details: undefined };
        },
      });
    }
    this.pi.setActiveTools(this.guardOffered ? [...others, GUARD_TOOL.name] : others);
  }

  private async serve({ method, params }: Incoming): Promise<unknown> {
    if (!this.alive()) return undefined;
    try {
      if (method === "classify") return await askModel(this.ctx, params);
      if (method === "state") this.update(params);
      if (method === "grant.notice") this.tellAgent(params.text, params.id, params.quiet);
      if (method === "hold.notice") await this.answerHold(params.refusal, params.callId);
      if (method === "guard.requested" && this.ctx.hasUI) await this.answerRequest(params);
    } catch (error) {
      if (this.alive()) this.screen.say(`${NAME}: ${messageOf(error)}`, "warning");
    }
    return undefined;
  }

  private tellAgent(content: string, id?: string, quiet = false): void {
    const wait = this.stopped || this.ctx.signal?.aborted;
    const message = { customType: NAME, content, display: true, details: { id } };
    this.pi.sendMessage(message, wait ? { deliverAs: "nextTurn" } : { deliverAs: "steer", triggerTurn: !quiet });
    if (wait && !quiet) this.screen.say(`${NAME}: you stopped the agent, so it is told with your next message.`);
  }

  /** A hold with no call of this session's is a subagent's. */
  private async answerHold(refusal: Refusal, callId = ""): Promise<void> {
    const own = this.judging.get(callId);
    if (own) own.heldMs += Math.max(0, Date.parse(refusal.until ?? "") - Date.now()) || 0;
    if (!this.ctx.hasUI || this.parent) return;
    const signal = AbortSignal.any([this.life.signal, own?.done ?? this.whileHeld(refusal.id)]);
    const whose = callId ? "this" : "a subagent's";
    const title = `${NAME} holds ${whose} ${refusal.tool} call for ${timeLeft(refusal.until ?? "")}`;
    // The prompt may appear under the user's fingers, so Allow is the choice furthest from a stray Enter.
    const choices = ["Refuse", "Refuse with a note", "Allow", ...(refusal.rules?.length ? [MORE] : [])];
    const choice = await this.screen.review(title, await this.describe(refusal), choices, signal);
    if (choice === MORE && (await answerForGood(this, refusal, signal))) return;
    const note = choice === choices[1] ? await this.ctx.ui.input("A note for the agent", "", { signal }) : undefined;
    if (!signal.aborted) await this.pull(choice === "Allow" ? "grant" : "refuse", { id: refusal.id, note });
  }

  /** Aborts once the hold is answered elsewhere or runs out. */
  private whileHeld(id: string): AbortSignal {
    const over = new AbortController();
    const look = async () => {
      const held = await refusals(this, (r) => r.id === id && r.state === "held").catch(() => []);
      held.length > 0 ? later(200, look) : over.abort();
    };
    later(0, look);
    return over.signal;
  }

  private async answerRequest({ rule, definition, reason }: RuleRequest): Promise<void> {
    const prompt = new AbortController();
    this.requests.get(rule)?.abort();
    this.requests.set(rule, prompt);
    const signal = AbortSignal.any([this.life.signal, prompt.signal]);
    const text = `${rule}: ${definition}\n\nIts reason: ${reason || "none given"}`;
    const choices = ["Keep the rule", "Decide later", "Skip it for this session"];
    const choice = await this.screen.review("The agent asks to skip a rule of the guard", text, choices, signal);
    if (signal.aborted || choice === choices[1]) return;
    this.screen.say(await this.pull(choice === choices[2] ? "guard.allow" : "guard.deny", { rule }));
  }
}

type Settings = ReturnType<ExtensionAPI["getSettings"]>;

/** Names the shells that may be behind pi's bash tool. */
function shellsOf({ shellPath }: Settings): string[] {
  const name = basename(shellPath ?? "bash");
  if (name !== "bash") return [name === "dash" ? "sh" : name];
  return process.platform === "darwin" && (shellPath ?? "/bin/bash") === "/bin/bash" ? ["bash3"] : ["bash"];
}

/** Returns the call that will run. pi's own tools ignore undeclared fields, and its bash runs a prefix first. */
function asItRuns(event: ToolCallEvent, input: Call["input"], tool: ToolInfo | undefined, settings: Settings): Call {
  const call: Call = {
    tool: event.toolName,
    input,
    callId: event.toolCallId,
    shells: shellsOf(settings),
    readOnlyHint: tool?.annotations?.readOnlyHint,
  };
  if (tool?.sourceInfo.path !== `builtin:${call.tool}`) return call;
  const { properties } = tool.parameters as { properties: object };
  for (const field of Object.keys(call.input)) if (!Object.hasOwn(properties, field)) delete call.input[field];
  const prefix = settings.shellCommandPrefix;
  if (call.tool !== "bash" || !prefix) return call;
  return { ...call, prefix, input: { ...call.input, command: `${prefix}\n${call.input.command}` } };
}

// ---- Asking a model with pi's own login ----

/** Makes one attempt, and never throws. The engine checks the answer, and retries. */
async function askModel(ctx: ExtensionContext, request: Classification): Promise<object> {
  const answer = await (request.chat
    ? askChat(ctx, request.chat, request.timeoutMs)
    : classify(ctx.modelRegistry, request)
  ).catch((error: unknown) => ({ error: messageOf(error) }));
  // pi gives the provider's status only in its message.
  const status = "error" in answer ? /\b([45]\d\d)\b/.exec(String(answer.error))?.[1] : undefined;
  return { ...answer, status: status ? Number(status) : undefined };
}

async function findClassifier(registry: ModelRegistry, { provider, models, orAny }: Classification) {
  if (provider) {
    const model = models.map((id) => registry.findOfType("classifier", provider, id)).find(Boolean);
    return model && (await registry.getProviderAuth(provider)) ? model : undefined;
  }
  const available = await registry.getAvailableOfType("classifier");
  const named = models.map((id) => available.find((m) => m.id === id || `${m.provider}/${m.id}` === id)).find(Boolean);
  return named ?? (orAny ? (available.find(({ id }) => id.includes("jev")) ?? available[0]) : undefined);
}

async function classify(registry: ModelRegistry, request: Classification): Promise<object> {
  const { state, questions, timeoutMs, baseUrl } = request;
  const model = await findClassifier(registry, request);
  if (!model) return { noLogin: true };
  const { provider } = model;
  const options = { timeoutMs, maxRetries: 0 };
  const result = await registry.classify(baseUrl ? { ...model, baseUrl } : model, { state, questions }, options);
  if (result.stopReason !== "stop") return { provider, error: result.errorMessage || result.stopReason };
  const readings = Object.entries(result.answers).map(([id, a]) => [id, a.type === "bool" ? a.probability : null]);
  return { provider, model: result.model, readings: Object.fromEntries(readings), ...spent(result.usage) };
}

/** The chat model gets no tools, and nothing of the conversation. */
async function askChat(
  ctx: ExtensionContext,
  chat: { system: string; message: string },
  timeoutMs: number,
): Promise<object> {
  if (!ctx.model) return { noLogin: true };
  const { provider, id } = ctx.model;
  const reply = await ctx.modelRegistry.complete(
    ctx.model,
    { systemPrompt: chat.system, messages: [{ role: "user", content: chat.message, timestamp: Date.now() }] },
    { signal: AbortSignal.timeout(timeoutMs), maxRetries: 0 },
  );
  if (reply.stopReason !== "stop") return { provider, error: reply.errorMessage || reply.stopReason };
  return { provider, model: id, text: textOf(reply.content), ...spent(reply.usage) };
}

function spent(usage?: { input?: number; output?: number; cost?: { total?: number } }): object {
  return { inputTokens: usage?.input, outputTokens: usage?.output, usd: usage?.cost?.total };
}

// ---- /jev-permit and /guard ----

type Subcommand = {
  about: string;
  /** Returns what to tell the user. */
  run(gate: Gate, argument: string): Promise<string | undefined>;
  complete?(gate: Gate): string[] | Promise<string[]>;
};

const grantable = (r: Refusal) => r.state !== "granted" && r.state !== "used";
const granted = (r: Refusal) => r.state === "granted";
const durations = () => ["10m", "30m", "2h"];

async function refusals(gate: Gate, keep: (refusal: Refusal) => boolean): Promise<Refusal[]> {
  return ((await gate.call<Status>("status")).refusals ?? []).filter(keep).reverse();
}

/** Finds the refusal with that id, or lets the user pick one, newest first. */
async function pick(gate: Gate, id: string, keep: (refusal: Refusal) => boolean, noun: string) {
  const listed = await refusals(gate, id ? () => true : keep);
  const named = listed.find((refusal) => refusal.id === id);
  if (named) return named;
  if (id) throw new Error(`this session has no ${noun} "${id}"; leave the id out to pick from a list`);
  const rows = listed.map((r) => `${r.id}  ${r.tool} · ${r.summary}${r.pauseOnly ? "  (pause only)" : ""}`);
  if (rows.length === 0) gate.screen.say(`This session has no ${noun}.`);
  else if (!gate.ctx.hasUI) gate.screen.say(rows.join("\n"));
  else return listed[rows.indexOf((await gate.ctx.ui.select(`Pick a ${noun}`, rows)) ?? "")];
  return undefined;
}

const MORE = "Answer for more than this call…";
const SCOPES: Record<string, string> = {
  "Never, in this project": "never",
  "Allow for this session": "session",
  "Allow for this project": "project",
  "Allow always": "always",
};

/** Shows the rules that an answer would add, and reports whether the user gave one. */
async function answerForGood(gate: Gate, { id, rules = [] }: Refusal, signal?: AbortSignal): Promise<boolean> {
  const text = `Your answer adds, and holds for every call that matches:\n${rules.join("\n")}`;
  const choice = await gate.screen.review(
    "Answer for more than this call",
    text,
    ["Cancel", ...Object.keys(SCOPES)],
    signal,
  );
  const scope = SCOPES[choice ?? ""];
  if (!scope || signal?.aborted) return false;
  gate.screen.say(await gate.pull(scope === "never" ? "refuse" : "grant", { id, scope }));
  return true;
}

async function changesOf(gate: Gate): Promise<Change[]> {
  return (await gate.call<{ changes: Change[] }>("changes", {}, SAVING_MS)).changes.reverse();
}

function changeRow({ id, by, summary, lost, undoneBy, files }: Change): string {
  const marks = [lost && "LOST WORK", undoneBy && "undone"].filter(Boolean).join(", ");
  const paths = files.slice(0, 3).map(({ path }) => path);
  return visible(`${id}  ${summary ?? `by the ${by}`} · ${paths.join(", ")}${marks && `  (${marks})`}`).replaceAll(
    "\n",
    " ",
  );
}

async function changes(gate: Gate, id: string): Promise<string> {
  if (id) return (await gate.call<{ text: string }>("change.diff", { id }, SAVING_MS)).text;
  return (await changesOf(gate)).slice(0, 30).map(changeRow).join("\n") || "Nothing has changed in this project.";
}

async function undo(gate: Gate, argument: string): Promise<string | undefined> {
  const words = argument.split(" ").map((word) => word.replace(/^--/, ""));
  const mode = words.find((word) => word === "since" || word === "exact");
  let id = words.find((word) => word && word !== mode && word !== "yes");
  if (!id) {
    const rows = (await changesOf(gate)).slice(0, 50).map(changeRow);
    if (rows.length === 0 || !gate.ctx.hasUI) return changes(gate, "");
    id = (await gate.ctx.ui.select("Pick a change to undo", rows))?.split(" ")[0];
    if (!id) return undefined;
  }
  const {
    files,
    git = [],
    cannotUndo = [],
    conflicts,
  } = await gate.call<UndoPreview>("undo.preview", { id, mode }, SAVING_MS);
  const text = [
    ...files.map(({ path, change }) => `${change} ${path}`),
    ...git.map((phrase) => `git: ${phrase}`),
    ...cannotUndo.map((what) => `cannot take back ${what}`),
  ].join("\n");
  // On a conflict, the engine's error names the files and the mode that would work.
  if (!conflicts?.length && !words.includes("yes")) {
    if (!gate.ctx.hasUI) return `${text}\nAdd --yes to do this.`;
    if ((await gate.screen.review(`Undo ${id}?`, text, ["Cancel", "Undo"])) !== "Undo") return undefined;
  }
  return gate.pull("undo", { id, mode });
}

async function contain(gate: Gate, setting: string): Promise<string> {
  if (setting === "status") return status(gate);
  if (!["", "on", "off"].includes(setting)) throw new Error("write `contain on`, `contain off` or `contain status`");
  const done = await gate.pull("contain", { on: setting !== "off" });
  return `${done} \`jevpermit-tui contain ${setting || "on"}\` in a terminal sets it for every session.`;
}

async function allow(gate: Gate, id: string): Promise<string | undefined> {
  const refusal = await pick(gate, id, grantable, "refused call");
  if (!refusal) return undefined;
  // For any other, the engine's error says why not, and what would work.
  if (grantable(refusal) && !refusal.pauseOnly) {
    const [title, text] = [`Allow this ${refusal.tool} call?`, await gate.describe(refusal)];
    const choices = ["Cancel", "Allow one retry", ...(refusal.rules?.length ? [MORE] : [])];
    if (!gate.ctx.hasUI) gate.screen.say(text);
    const choice = gate.ctx.hasUI ? await gate.screen.review(title, text, choices) : choices[1];
    if (choice === MORE) await answerForGood(gate, refusal);
    if (choice !== choices[1]) return undefined;
  }
  return gate.pull("grant", { id: refusal.id });
}

async function login(gate: Gate, provider: string): Promise<string | undefined> {
  if (gate.ctx.mode !== "tui") throw new Error("a key can be hidden only in a terminal; run `jevpermit-tui login`");
  const key = await gate.screen.askSecret(`Paste the API key${provider && ` for ${provider}`} (Esc cancels)`);
  if (!key) return undefined;
  gate.screen.say("Trying the key…");
  const stored = await runBinary(["login", ...(provider ? ["--", provider] : [])], { input: `${key}\n` });
  await gate.call("reload").catch(() => {}); // only refreshes what is shown
  return stored;
}

async function status(gate: Gate, method = "status"): Promise<string> {
  const session = (await gate.call<Status>(method, { cwd: gate.ctx.cwd })).sessions?.[0] ?? gate.session;
  const { mode, profile, provider, model, hold, guard, pausedUntil, shadowUntil, problems = [] } = session;
  return [
    `${NAME} ${mode} · profile ${profile} · ${provider}/${model} · hold ${hold ? "on" : "off"}`,
    session.contain && `contained mode: ${session.contain}`,
    pausedUntil && `the pause ends in ${timeLeft(pausedUntil)}`,
    shadowUntil && `the shadow window ends in ${timeLeft(shadowUntil)}`,
    guard && `${guard.checked} checked, ${guard.unchecked} unchecked, ${guard.blocked} blocked`,
    guard && `allowed rules: ${guard.allowed?.join(", ") || "none"}`,
    guard?.requests?.length && `the agent asks for: ${guard.requests.map(({ rule }) => rule).join(", ")}`,
    ...problems.map(({ text }) => text),
  ]
    .filter(Boolean)
    .join("\n");
}

const lever = (about: string, method: string): Subcommand => ({ about, run: (gate) => gate.pull(method) });
const timed = (about: string, method: string): Subcommand => ({
  about,
  run: (gate, duration) => gate.pull(method, { seconds: secondsOf(duration) }),
  complete: durations,
});
const report = (about: string, name: string): Subcommand => ({
  about,
  run: (_gate, argument) => runBinary([name, ...argument.split(" ").filter(Boolean)]),
});
const ids = (keep: (refusal: Refusal) => boolean) => async (gate: Gate) =>
  (await refusals(gate, keep)).map(({ id }) => id);

const PERMIT: Record<string, Subcommand> = {
  allow: { about: "[id] allow one retry of a refused call", run: allow, complete: ids(grantable) },
  revoke: {
    about: "[id] take a grant back",
    run: async (gate, id) => {
      const grant = await pick(gate, id, granted, "grant");
      return grant && gate.pull("revoke", { id: grant.id });
    },
    complete: ids(granted),
  },
  hold: {
    about: "[on|off] have refused calls wait for your answer",
    run: async (gate, setting) => {
      if (!["", "on", "off"].includes(setting)) throw new Error("write `hold on` or `hold off`");
      return gate.pull("hold", { on: setting ? setting === "on" : !gate.session.hold });
    },
    complete: () => ["on", "off"],
  },
  deny: {
    about: "<pattern> deny such commands for this session",
    run: (gate, pattern) => gate.pull("rule.add", { list: "deny", pattern }),
  },
  undo: { about: "[since|exact] [id] take a change back", run: undo, complete: () => ["since", "exact"] },
  changes: { about: "[id] list what has changed, or show one change", run: changes },
  contain: { about: "[on|off] run commands in a sandbox", run: contain, complete: () => ["on", "off", "status"] },
  summary: report("[--since 1h] say what happened while you were away", "summary"),
  pause: timed("[30m] pass calls without judging them", "pause"),
  resume: lever("end a pause", "resume"),
  shadow: timed("[30m] judge calls, but pass what the model refuses", "shadow"),
  enforce: lever("end a shadow window", "enforce"),
  status: { about: "show how this session is judged", run: (gate) => status(gate) },
  stats: report("sum up the log", "stats"),
  explain: report("[id] say why the last calls were decided as they were", "explain"),
  reload: {
    about: "read the config again",
    run: async (gate) => `Read the config again.\n${await status(gate, "reload")}`,
  },
  login: { about: "[provider] prove a key and store it", run: login },
};

const GUARD: Record<string, Subcommand> = {
  on: lever("arm the guard, and clear the allowed rules", "guard.on"),
  off: lever("switch the guard off for this session", "guard.off"),
  contained: {
    about: "run this session's commands in a sandbox, with the home folder hidden",
    run: (gate) => gate.pull("contain", { on: true, hideHome: true }),
  },
  status: { about: "show the counters and the allowed rules", run: (gate) => status(gate) },
  allow: {
    about: "<rule> skip a rule for this session",
    run: (gate, rule) => gate.pull("guard.allow", { rule }),
    complete: (gate) => gate.session.guard?.rules ?? [],
  },
};

function addCommand(pi: ExtensionAPI, gate: Gate, name: string, about: string, table: Record<string, Subcommand>) {
  const subcommands = new Map(Object.entries(table));
  const usage = [...subcommands].map(([word, sub]) => `/${name} ${word.padEnd(8)} ${sub.about}`).join("\n");
  pi.registerCommand(name, {
    description: about,
    async getArgumentCompletions(typed) {
      const [word = "", argument] = typed.split(" ");
      const values = async () => (await subcommands.get(word)?.complete?.(gate)) ?? [];
      const items =
        argument === undefined
          ? [...subcommands].map(([value, sub]) => ({ value, label: value, description: sub.about }))
          : (await values().catch(() => [])).map((label) => ({ value: `${word} ${label}`, label }));
      // While the list shows, Enter takes its item and does not submit, so a whole word gets no list.
      if (items.some(({ value }) => value === typed)) return null;
      return items.filter(({ value }) => value.startsWith(typed));
    },
    async handler(typed) {
      const [word = "", ...rest] = typed.trim().split(/\s+/);
      const subcommand = subcommands.get(word);
      if (!subcommand) return gate.screen.say(word ? `/${name} has no "${word}".\n${usage}` : usage);
      try {
        const outcome = await subcommand.run(gate, rest.join(" "));
        if (outcome) gate.screen.say(outcome);
      } catch (error) {
        gate.screen.say(`/${name} ${word}: ${messageOf(error)}`, "error");
      }
    },
  });
}

// ---- Wiring ----

/** pi hands one event object to every extension, so of two loaded copies only the first acts on it. */
function claim(event: object): boolean {
  const mark = Symbol.for("jevpermit-tui");
  return !(mark in event) && Reflect.defineProperty(event, mark, { value: true });
}

export default function (pi: ExtensionAPI) {
  let gate: Gate | undefined;
  pi.registerEntryRenderer<string[]>(VERDICT_ENTRY, ({ data = [] }, _options, theme) => {
    return new Text(theme.fg("muted", visible(data.join("\n"))), 1, 0);
  });
  pi.on("session_start", async (event, ctx) => {
    if (!claim(event)) return;
    await gate?.stop(false);
    gate = new Gate(pi, ctx, event.reason === "startup");
    addCommand(pi, gate, NAME, "The permission gate: allow, pause, shadow, stats and more", PERMIT);
    addCommand(pi, gate, "guard", "The guard profile: on, off, status, allow <rule>", GUARD);
    await gate.start();
  });
  pi.on("session_shutdown", ({ reason }) => gate?.stop(reason !== "reload"));
  pi.on("session_info_changed", () => gate?.renamed().catch(() => {}));
  pi.on("session_tree", async () => {
    gate?.words.forgetUnsaved();
    await gate?.inform("session.reset", { words: gate.words.all() });
  });
  pi.on("input", async ({ text, source }) => {
    if (source !== "extension") await gate?.hear(text);
  });
  pi.on("message_start", async ({ message }) => {
    gate?.words.messageStarted(message.role);
    const id = message.role === "custom" && message.customType === NAME && (message.details as { id?: string })?.id;
    if (id) await gate?.call("grant.told", { id }).catch(() => {});
  });
  pi.on("message_end", ({ message }) => {
    if (gate && message.role === "assistant") gate.agentSaid = textOf(message.content).slice(-8000);
  });
  pi.on("before_agent_start", ({ systemPrompt }) => {
    const briefing = gate?.session.briefing;
    return briefing ? { systemPrompt: `${systemPrompt}\n\n${briefing}` } : undefined;
  });
  pi.on("agent_start", () => {
    if (!gate) return;
    gate.stopped = false;
    gate.call("session.working").catch(() => {}); // it only changes what the dashboard shows
  });
  pi.on("agent_settled", async ({ aborted }) => {
    if (!gate) return;
    gate.stopped = aborted;
    await gate.call("session.idle", { agentSaid: gate.agentSaid, aborted }).catch(() => {});
  });
  pi.on("tool_execution_end", ({ toolCallId }) => gate?.ended(toolCallId));
  pi.on("tool_call", (event, ctx) => {
    if (!claim(event)) return undefined;
    gate ??= new Gate(pi, ctx, false); // a host that embeds pi may never send session_start
    return gate.judge(event, ctx.signal);
  });
  pi.on("tool_result", (event) => gate?.finished(event));
}
