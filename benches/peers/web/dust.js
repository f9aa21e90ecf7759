// The `dust` and `confetti` workloads of ../README.md. Each export returns a function that draws one frame.
import * as THREE from 'three';
import { withEffects } from './effects.js';

const BACKGROUND = '#1e1b4b';

/** @param {number} count */
function particles(count) {
  let state = 0x9e3779b9;
  const random = () => {
    state ^= state << 13; state ^= state >>> 17; state ^= state << 5;
    return (state >>> 8) / 2 ** 24;
  };
  const motion = new Float32Array(count * 4); // origin xy, travel xy
  const life = new Float32Array(count * 2); // phase, diameter
  const tint = new Uint8Array(count * 4);
  for (let i = 0; i < count; i++) {
    tint.set([random() * 256, random() * 256, random() * 256], i * 4);
    motion.set([160 + random() * 1600, 240 + random() * 600, 84 + 72 * random(), 72 * random() - 36], i * 4);
    life.set([random(), 2 + 4 * random()], i * 2);
  }
  return { motion, life, tint };
}

function instancedQuad() {
  const quad = new THREE.PlaneGeometry(2, 2);
  return new THREE.InstancedBufferGeometry().setIndex(quad.index).setAttribute('position', quad.getAttribute('position'));
}

const vertexShader = `
  attribute vec4 motion; attribute vec2 life;
  uniform float time; uniform vec2 size;
  varying vec2 corner; varying float alpha;
  #ifdef TINTED
    attribute vec4 tint; varying vec3 colour;
  #endif
  void main() {
    #ifdef TINTED
      colour = tint.rgb;
    #endif
    float progress = fract(life.x + time);
    float diameter = life.y * (1.0 - progress);
    vec2 pixel = motion.xy + motion.zw * progress;
    #ifdef POINTS
      gl_PointSize = diameter;
    #else
      corner = position.xy;
      pixel += corner * diameter * 0.5;
    #endif
    alpha = 1.0 - smoothstep(0.0, 1.0, progress);
    gl_Position = vec4(pixel / size * 2.0 - 1.0, 0.0, 1.0);
  }`;

const fragmentShader = `
  varying vec2 corner; varying float alpha;
  #ifdef TINTED
    varying vec3 colour;
  #else
    const vec3 colour = vec3(1.0);
  #endif
  void main() {
    #ifdef POINTS
      float radius = length(gl_PointCoord * 2.0 - 1.0);
    #else
      float radius = length(corner);
    #endif
    gl_FragColor = vec4(colour, alpha * (1.0 - smoothstep(0.6, 1.0, radius)));
  }`;

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {number} count
 * @param {{points?: boolean, tinted?: boolean, effects?: {afterimage: number, bloom: boolean}}} options
 * @returns {(time: number) => void}
 */
export function withThree(renderer, count, { points = false, tinted = false, effects }) {
  const { motion, life, tint } = particles(count);
  const Attribute = points ? THREE.BufferAttribute : THREE.InstancedBufferAttribute;
  const geometry = points ? new THREE.BufferGeometry() : instancedQuad();
  geometry.setAttribute('motion', new Attribute(motion, 4)).setAttribute('life', new Attribute(life, 2));
  if (tinted) geometry.setAttribute('tint', new Attribute(tint, 4, true));
  if (geometry instanceof THREE.InstancedBufferGeometry) geometry.instanceCount = count; else geometry.setDrawRange(0, count);
  const material = new THREE.ShaderMaterial({
    vertexShader, fragmentShader, transparent: true, depthTest: false, depthWrite: false,
    defines: { POINTS: points, TINTED: tinted },
    uniforms: { time: { value: 0 }, size: { value: renderer.getSize(new THREE.Vector2()) } },
  });
  const object = points ? new THREE.Points(geometry, material) : new THREE.Mesh(geometry, material);
  object.frustumCulled = false;
  const scene = new THREE.Scene().add(object);
  const camera = new THREE.Camera();
  renderer.sortObjects = false;
  renderer.setClearColor(BACKGROUND);
  const render = effects ? withEffects(renderer, scene, camera, effects) : () => renderer.render(scene, camera);
  return (time) => {
    material.uniforms.time.value = time;
    render();
  };
}

/** @typedef {(renderer: THREE.WebGLRenderer, count: number) => (time: number) => void} Peer */

/** @type {Peer} */
export const quads = (renderer, count) => withThree(renderer, count, {});
/** @type {Peer} */
export const points = (renderer, count) => withThree(renderer, count, { points: true });

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} count
 * @returns {(time: number) => void}
 */
export function canvas(context, count) {
  const { motion, life } = particles(count);
  return (time) => {
    context.globalAlpha = 1;
    context.fillStyle = BACKGROUND;
    context.fillRect(0, 0, context.canvas.width, context.canvas.height);
    context.fillStyle = '#ffffff';
    for (let i = 0; i < count; i++) {
      const progress = (life[i * 2] + time) % 1;
      context.globalAlpha = 1 - progress * progress * (3 - 2 * progress);
      context.beginPath();
      context.arc(motion[i * 4] + motion[i * 4 + 2] * progress, motion[i * 4 + 1] + motion[i * 4 + 3] * progress,
        life[i * 2 + 1] * (1 - progress) / 2, 0, 2 * Math.PI);
      context.fill();
    }
  };
}
