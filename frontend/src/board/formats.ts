import type { ReportFormat } from '../bridge/types'

export const formats: { value: ReportFormat; name: string }[] = [
  { value: 'pdf', name: 'PDF' },
  { value: 'html', name: 'Web page' },
  { value: 'pptx', name: 'PowerPoint deck' },
  { value: 'xlsx', name: 'Excel workbook' },
]
