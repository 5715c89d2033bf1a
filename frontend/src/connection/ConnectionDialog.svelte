<script lang="ts">
  import { getBackend } from '../bridge/context'
  import type { Encryption, ServerKind } from '../bridge/types'
  import Button from '../ui/Button.svelte'
  import Field from '../ui/Field.svelte'
  import Modal from '../ui/Modal.svelte'
  import Notice from '../ui/Notice.svelte'
  import Select from '../ui/Select.svelte'
  import TextField from '../ui/TextField.svelte'
  import ActivityBar from '../workspace/ActivityBar.svelte'
  import type { ConnectionForm } from './form.svelte'

  let { form = $bindable(), onclose }: { form: ConnectionForm; onclose: () => void } = $props()

  const { pickPath } = getBackend()
  const id = $props.id()
  let link = $state('')

  const kinds: { value: ServerKind; name: string }[] = [
    { value: 'postgresql', name: 'PostgreSQL' },
    { value: 'mysql', name: 'MySQL or MariaDB' },
    { value: 'trino', name: 'Trino' },
  ]
  const usualPorts: Record<ServerKind, string> = { postgresql: '5432', mysql: '3306', trino: '8080' }
  const encryptions: { value: Encryption; name: string }[] = [
    { value: 'prefer', name: 'If the server offers it' },
    { value: 'require', name: 'Always' },
    { value: 'verify-ca', name: 'Always, with a trusted certificate' },
    { value: 'verify-full', name: 'Always, and check the server’s name (safest)' },
    { value: 'disable', name: 'Never' },
  ]

  // A pasted address may hold a password, so the field is emptied as soon as the address has been read.
  async function takeLink() {
    if (link.trim() && (await form.paste(link))) link = ''
  }

  async function submit(event: SubmitEvent) {
    event.preventDefault()
    await (link ? takeLink() : form.connect())
  }

  async function chooseAuthority() {
    form.connection.authority = (await pickPath?.('Choose the server’s certificate')) || form.connection.authority
  }

  function close() {
    form.activity.cancel()
    onclose()
  }
</script>

<Modal title="Connect to a server" bind:open={() => true, close}>
  <form {id} class="dialog-body" oninput={() => form.edited()} onsubmit={submit}>
    {#if form.needsPassword}<Notice tone="caution" message="The server needs your password again." />{/if}
    <TextField
      label="Address"
      hint="If you were given one, paste it here, and it fills in the rest."
      placeholder="postgresql://user@server/database"
      bind:value={link}
      onchange={takeLink}
      onpaste={() => setTimeout(takeLink)}
    />
    <div class="row place">
      <Field label="Kind" hint="">
        {#snippet children(attributes)}<Select
            {...attributes}
            options={kinds}
            bind:value={form.connection.kind}
          />{/snippet}
      </Field>
      <TextField label="Server" placeholder="db.example.com" bind:value={form.connection.host} />
      <TextField
        label="Port"
        inputmode="numeric"
        placeholder={usualPorts[form.connection.kind]}
        bind:value={
          () => String(form.connection.port || ''),
          (port) => (form.connection.port = Number(port.replace(/\D/g, '').slice(0, 5)))
        }
      />
    </div>
    <div class="row">
      <TextField
        label={form.connection.kind === 'trino' ? 'Catalogue' : 'Database'}
        bind:value={form.connection.database}
      />
      {#if form.connection.kind !== 'mysql'}<TextField
          label="Schema"
          placeholder="Optional"
          bind:value={form.connection.schema}
        />{/if}
    </div>
    <div class="row">
      <TextField label="User" bind:value={form.connection.user} />
      <TextField
        label="Password"
        hint="Kept in the system’s password store."
        type="password"
        bind:value={form.connection.password}
      />
    </div>
    <Field label="Encryption" hint="">
      {#snippet children(attributes)}<Select
          {...attributes}
          options={encryptions}
          bind:value={form.connection.encryption}
        />{/snippet}
    </Field>
    {#if form.connection.encryption.startsWith('verify') || form.connection.authority}
      <TextField
        label="Certificate file"
        hint="Only needed if your administrator gave you one."
        bind:value={form.connection.authority}
      >
        {#if pickPath}<Button onclick={chooseAuthority}>Choose</Button>{/if}
      </TextField>
    {/if}
  </form>
  <footer class="dialog-footer">
    {#if form.failure}<Notice tone="bad" message={form.failure} />{/if}
    {#if form.test}<Notice
        tone={form.test.caution ? 'caution' : 'good'}
        message="{form.test.message} {form.test.caution}"
      />{/if}
    <ActivityBar activity={form.activity} />
    <div class="dialog-actions">
      <Button disabled={!!form.activity.doing} onclick={() => form.check()}>Test</Button>
      <Button variant="primary" type="submit" form={id} disabled={!!form.activity.doing}>Connect</Button>
    </div>
  </footer>
</Modal>

<style>
  form {
    gap: 8px;
  }

  .row {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-auto-flow: column;
    gap: 12px;
  }

  .place {
    grid-template-columns: 180px minmax(0, 1fr) 80px;
  }

  @media (width < 560px) {
    .place {
      grid-template-columns: minmax(0, 1fr);
    }
  }
</style>
