import { svelte } from '@sveltejs/vite-plugin-svelte'
import { svelteTesting } from '@testing-library/svelte/vite'
import type { Plugin } from 'vite'
import { defineConfig } from 'vitest/config'

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ')

/** The policy is added only to builds, since the development server needs inline styles and a socket. */
const contentSecurityPolicy: Plugin = {
  name: 'content-security-policy',
  apply: 'build',
  transformIndexHtml: () => [
    { tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: policy }, injectTo: 'head-prepend' },
  ],
}

export default defineConfig({
  plugins: [svelte(), svelteTesting(), contentSecurityPolicy],
  build: {
    // The chart library is one large chunk, loaded with the first chart.
    chunkSizeWarningLimit: 700,
    // There is one style sheet, so that the order of its rules does not depend on what has loaded.
    cssCodeSplit: false,
    license: { fileName: 'licenses.md' },
  },
  test: {
    include: ['src/**/*.test.ts'],
    environment: 'jsdom',
    setupFiles: ['src/testing/setup.ts'],
    testTimeout: 30_000,
    // A zone west of UTC exposes dates that are read as local time.
    env: { TZ: 'America/Denver', LC_ALL: 'en_US.UTF-8' },
  },
})
