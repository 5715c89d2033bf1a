<script lang="ts">
  import { onDestroy, untrack } from 'svelte'
  import Progress from '../answer/Progress.svelte'
  import { getBackend } from '../bridge/context'
  import { toProblem } from '../bridge/problem'
  import type { Job, Result } from '../bridge/types'
  import { newId } from '../conversation/ids'
  import Notice from '../ui/Notice.svelte'
  import ResultTable from './ResultTable.svelte'

  interface Props {
    database: string
    title: string
    /** This is called once. Its result is freed when the component is taken off the screen. */
    read: (job: Job) => Promise<Result>
    fill?: boolean
    summarised?: boolean
  }

  let { database, title, read, fill, summarised }: Props = $props()

  const backend = getBackend()
  const job = untrack(() => ({ run: newId(), database }))
  const reading = untrack(() => read(job))
  let pending = true
  reading.finally(() => (pending = false)).catch(() => undefined)

  onDestroy(() => {
    const freeing = reading.then(({ id }) => backend.closeResult({ database: job.database, result: id }))
    void Promise.allSettled([freeing, pending && backend.stop(job.run)])
  })
</script>

{#await reading}
  <Progress activity="Reading the rows" startedAt={Date.now()} />
{:then result}
  <div class={['card', { fill }]}><ResultTable {database} {title} {result} {fill} {summarised} /></div>
{:catch failure}
  <Notice tone="caution" message={toProblem(failure).message} />
{/await}

<style>
  .fill {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }
</style>
