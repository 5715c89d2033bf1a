import './styles/theme.css'
import './styles/base.css'
import './styles/overlays.css'
import { mount } from 'svelte'
import App from './app/App.svelte'
import { preventNavigation } from './app/navigation'
import { browserBackend } from './bridge/browser'
import { backendContext } from './bridge/context'
import { wailsBackend } from './bridge/wails'

preventNavigation(window)
mount(App, { target: document.body, context: backendContext('go' in window ? wailsBackend() : browserBackend()) })
