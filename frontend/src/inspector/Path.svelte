<script lang="ts">
  import type { Step } from '../bridge/types'

  let { steps }: { steps: Step[] } = $props()

  const LEFT = 100
  const STRIDE = 46
  const lanes = [
    { name: 'The model', y: 14 },
    { name: 'Your data', y: 50 },
  ] as const

  const stops = $derived(
    steps.map((step, index) => ({ step, x: LEFT + index * STRIDE, lane: lanes[step.kind === 'model' ? 0 : 1] })),
  )
  const width = $derived(LEFT + (steps.length - 0.5) * STRIDE)
</script>

<div>
  <svg
    {width}
    height="64"
    role="img"
    aria-label="The path taken: {stops.map(({ lane }) => lane.name.toLowerCase()).join(', then ')}"
  >
    {#each lanes as { name, y } (name)}
      <text {y} class="lane">{name}</text>
      <line x1={LEFT - STRIDE / 2} x2={width} y1={y} y2={y} />
    {/each}
    <polyline points={stops.map(({ x, lane }) => `${x},${lane.y}`).join(' ')} />
    {#each stops as { step, x, lane } (step.index)}
      <g class={step.status} transform="translate({x} {lane.y})">
        <title>{step.label}</title>
        <circle r="11" />
        <text>{step.index + 1}</text>
      </g>
    {/each}
  </svg>
</div>

<style>
  div {
    overflow-x: auto;
  }

  svg {
    display: block;
    font-size: 11.5px;
  }

  text {
    dominant-baseline: central;
  }

  .lane {
    fill: var(--text-quiet);
  }

  line {
    stroke: var(--line);
  }

  polyline {
    fill: none;
    stroke: var(--line-strong);
    stroke-width: 1.5;
  }

  g {
    --wash: var(--caution-wash);
    color: var(--caution);
  }

  .done {
    --wash: var(--accent-wash);
    color: var(--accent-text);
  }

  circle {
    fill: var(--wash);
    stroke: currentColor;
  }

  g:not(.done) circle {
    stroke-dasharray: 3 2;
  }

  g text {
    fill: currentColor;
    font-weight: 600;
    text-anchor: middle;
  }
</style>
