// Usage: node run.js WORKLOAD METHOD PARTICLES FRAMES [PICTURE.png]
// WebGL runs through ANGLE on the Vulkan driver that VK_ICD_FILENAMES names. Needs a display (xvfb-run).
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

const [workload, method, particles, frames, picturePath] = process.argv.slice(2);
const INDEX = `<script type="importmap">{"imports": {
  "three": "/node_modules/three/build/three.module.js",
  "three/addons/": "/node_modules/three/examples/jsm/"}}</script>`;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync('which', ['chromium']).toString().trim(),
  headless: false,
  args: [`--use-angle=${process.env.ANGLE ?? 'vulkan'}`, '--use-gl=angle', '--ignore-gpu-blocklist', '--disable-gpu-watchdog',
    '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'],
});
try {
  const page = await browser.newPage();
  page.on('console', (message) => message.type() === 'error' && console.error(message.text()));
  await page.route('**/*', (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname.endsWith('.js')) return route.fulfill({ path: join(import.meta.dirname, pathname) });
    return route.fulfill({ contentType: 'text/html', body: INDEX });
  });
  await page.goto('http://localhost/');
  const job = { workload, method, particles: +particles, frames: +frames };
  const { picture, ...result } = await page.evaluate(async ({ url, job }) => (await import(url)).measure(job), { url: '/page.js', job });
  if (picturePath) writeFileSync(picturePath, picture.split(',')[1], 'base64');
  const peer = method === 'canvas' ? 'canvas2d' : `three-${method}`;
  console.log(JSON.stringify({ peer, workload, particles: job.particles, ...result }));
} finally {
  await browser.close();
}
