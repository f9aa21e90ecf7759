// Times one workload in the page. A frame ends when one of its pixels has been read back.
import * as THREE from 'three';

const WARM_UP_FRAMES = 3;

/** @param {HTMLCanvasElement} canvas */
function webgl(canvas) {
  const renderer = new THREE.WebGLRenderer({ canvas, antialias: false, depth: false, preserveDrawingBuffer: true });
  const gl = renderer.getContext();
  const pixel = new Uint8Array(4);
  return {
    target: renderer,
    device: gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER),
    finish: () => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel),
  };
}

/** @param {HTMLCanvasElement} canvas */
function canvas2d(canvas) {
  const context = canvas.getContext('2d', { willReadFrequently: true, alpha: false });
  if (!context) throw new Error('the browser has no 2D canvas');
  return { target: context, device: 'Skia, software', finish: () => context.getImageData(0, 0, 1, 1) };
}

/** @param {{workload: string, method: string, particles: number, frames: number}} job */
export async function measure({ workload, method, particles, frames }) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 1920, height: 1080 });
  const { target, device, finish } = method === 'canvas' ? canvas2d(canvas) : webgl(canvas);
  const draw = (await import(`./${workload}.js`))[method](target, particles);
  const times = [];
  for (let frame = 0; frame < WARM_UP_FRAMES + frames; frame++) {
    const start = performance.now();
    draw(frame / 60);
    finish();
    times.push(performance.now() - start);
  }
  const timed = times.slice(WARM_UP_FRAMES).sort((a, b) => a - b);
  return { frame_ms: +timed[timed.length >> 1].toFixed(2), device, picture: canvas.toDataURL() };
}
