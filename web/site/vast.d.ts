// What Emscripten makes of app/browser, where each function is described. A `bool` arrives as 0 or 1.

export interface Engine {
  HEAPU8: Uint8Array;
  HEAPF32: Float32Array;
  GL: {
    registerContext(context: WebGL2RenderingContext, attributes: object): number;
    makeContextCurrent(handle: number): boolean;
    deleteContext(handle: number): void;
  };
  ccall(name: "page_start", result: null, types: string[], values: [string, boolean, number, string, boolean]): void;
  ccall(name: "page_report" | "page_message" | "page_target", result: "string"): string;
  ccall(name: "page_key", result: "boolean", types: string[], values: [string, boolean]): boolean;
  ccall(name: "page_range_failed", result: null, types: string[], values: [number, string]): void;
  _malloc(size: number): number;
  _free(memory: number): void;

  _page_step(now_s: number): number;
  _page_stop(): void;
  _page_progress(): number;
  _page_is_failing(): number;
  _page_pause(paused: boolean): void;
  _page_lose_context(): void;
  _page_takes_mouse(): number;
  _page_has_sound(): number;
  _page_sound(pair_count: number): number;

  _page_range_count(): number;
  _page_range_offset(index: number): number;
  _page_range_size(index: number): number;
  _page_forget_ranges(): void;
  _page_range_arrived(offset: number, bytes: number, size: number, pack_size: number): void;

  _page_screen(
    width_px: number, height_px: number, px_per_point: number,
    left: number, top: number, right: number, bottom: number,
    corner_width: number, corner_height: number,
  ): void;
  _page_expect_touch(): void;
  _page_mouse_button(is_main: boolean, down: boolean): void;
  _page_mouse_move(x: number, y: number, right: number, down: number, taken: boolean): void;
  _page_wheel(notches: number): void;
  _page_finger(event: number, id: number, x: number, y: number): void;
  _page_pad_button(index: number, value: number): void;
  _page_pad_axis(axis: number, value: number): void;
  _page_orientation(beta: number, gamma: number, screen_angle: number): void;
  _page_release_all(): void;
}

export interface EngineOptions {
  instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void): object;
  printErr(line: string): void;
}

export default function createEngine(options: EngineOptions): Promise<Engine>;
