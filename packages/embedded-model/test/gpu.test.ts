// There is no GPU in the tests, so the real engine on the CPU is made to pass for one.
import { beforeEach, expect, it, vi } from "vitest";
import { ask, scripted } from "./scripted.ts";

const gpu = vi.hoisted(() => ({ failsAt: "", loads: [] }));

vi.mock("node-llama-cpp", async (original) => {
  const library = await original();
  const failing = (object, method) => {
    if (gpu.failsAt !== method) return;
    object[method] = () => {
      throw new Error("vk::ErrorDeviceLost");
    };
  };
  const getLlama = async (options) => {
    const llama = await library.getLlama({ ...options, gpu: false });
    const loadModel = async (given) => {
      gpu.loads.push(given.gpuLayers);
      const model = await llama.loadModel({ ...given, gpuLayers: 0 });
      if (options.gpu === false) return model;
      const createContext = model.createContext.bind(model);
      model.createContext = async (settings) => {
        const context = await createContext(settings);
        const getSequence = context.getSequence.bind(context);
        context.getSequence = (...more) => {
          const sequence = getSequence(...more);
          failing(sequence, "evaluate");
          return sequence;
        };
        return context;
      };
      failing(model, "createContext");
      return Object.defineProperty(model, "gpuLayers", { value: 1 });
    };
    const own = { loadModel, gpu: options.gpu ?? "vulkan" };
    const get = (_, key) => own[key] ?? (typeof llama[key] === "function" ? llama[key].bind(llama) : llama[key]);
    return new Proxy(llama, { get });
  };
  return { ...library, getLlama };
});

beforeEach(() => void Object.assign(gpu, { failsAt: "", loads: [] }));

it("leaves the window room on the GPU, as far as the model can use one", async () => {
  const info = await scripted(["ok"], { contextSize: 4096, metadata: { "llama.context_length": 512 } }).prepare();
  expect([info.device, gpu.loads]).toEqual(["GPU and CPU", [{ fitContext: { contextSize: 512 } }]]);
});

it("loads on the CPU if the GPU fails, and says why", async () => {
  gpu.failsAt = "createContext";
  const { text, events } = await ask(scripted(["ok"]));
  expect([text, gpu.loads.length]).toEqual(["ok", 2]);
  expect(events.find(({ type }) => type === "notice").message).toMatch(/on the CPU.*vulkan.*DeviceLost/);
});

it("moves to the CPU for the next try if the GPU fails in a reply", async () => {
  gpu.failsAt = "evaluate";
  const model = scripted(["ok"]);
  await expect(ask(model)).rejects.toMatchObject({ retryable: true, message: expect.stringContaining("DeviceLost") });
  expect([(await ask(model)).text, (await model.prepare()).device]).toEqual(["ok", "CPU"]);
});
