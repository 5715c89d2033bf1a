export interface Palette {
  series: string[]
  text: string
  line: string
  baseline: string
  surface: string
  font: string
}

// The accent comes first. The other hues follow those of Okabe and Ito, which stay distinct under the common kinds
// of colour blindness.
const lightSeries = ['#5b5fe0', '#e69f00', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#55586b', '#b5a800']
const darkSeries = ['#8589f7', '#f0b23c', '#2fbf94', '#e39ac2', '#8fd3f7', '#ef7a35', '#b7b9c8', '#f0e442']

/** The page's own colours and font, which the chart library cannot take from CSS. */
export function readPalette(element: Element, dark: boolean): Palette {
  const style = getComputedStyle(element)
  return {
    series: dark ? darkSeries : lightSeries,
    text: style.getPropertyValue('--text-soft'),
    line: style.getPropertyValue('--line'),
    baseline: style.getPropertyValue('--line-strong'),
    surface: style.getPropertyValue('--raised'),
    font: style.fontFamily,
  }
}

/** The colours of a saved picture, which do not follow the screen's light or dark scheme. */
export const paperPalette: Palette = {
  series: lightSeries,
  text: '#4f5163',
  line: '#e6e6ed',
  baseline: '#cdced9',
  surface: '#ffffff',
  font: 'Helvetica, Arial, sans-serif',
}
