<script lang="ts">
  import type { Mail } from '../bridge/types'
  import Choice from '../ui/Choice.svelte'
  import TextField from '../ui/TextField.svelte'

  /** `isSaved` says that the keyring has a password already. */
  let {
    mail = $bindable(),
    password = $bindable(),
    isSaved,
  }: { mail: Mail; password: string; isSaved: boolean } = $props()

  const encryptions = [
    { value: 'starttls', name: 'STARTTLS', port: 587 },
    { value: 'tls', name: 'SSL/TLS', port: 465 },
    { value: 'none', name: 'None', port: 25 },
  ]

  function followEncryption() {
    const usual = encryptions.find(({ value }) => value === mail.encryption)
    if (usual && encryptions.some(({ port }) => port === mail.port)) mail.port = usual.port
  }
</script>

<div class="pair">
  <TextField label="To" required placeholder="name@example.com, …" bind:value={mail.to} />
  <TextField label="From" required placeholder="you@example.com" bind:value={mail.from} />
  <TextField label="Mail server" required placeholder="smtp.example.com" bind:value={mail.host} />
  <TextField
    label="Port"
    required
    inputmode="numeric"
    bind:value={() => String(mail.port || ''), (port) => (mail.port = Math.trunc(Number(port)) || 0)}
  />
  <Choice label="Encryption" options={encryptions} bind:value={mail.encryption} onchange={followEncryption} />
  <TextField label="User name" bind:value={mail.user} />
  <TextField
    label="Password"
    type="password"
    placeholder={isSaved ? 'Saved' : ''}
    hint="It is kept in the system’s keyring."
    bind:value={password}
  />
</div>
