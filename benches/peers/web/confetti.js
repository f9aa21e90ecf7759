// `dust` with a colour for each particle.
import { withThree } from './dust.js';

/** @type {import('./dust.js').Peer} */
export const quads = (renderer, count) => withThree(renderer, count, { tinted: true });
/** @type {import('./dust.js').Peer} */
export const points = (renderer, count) => withThree(renderer, count, { tinted: true, points: true });
