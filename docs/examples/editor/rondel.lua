local client
vim.api.nvim_create_autocmd({'BufRead', 'BufNewFile'}, {
  pattern = {'*.rules', '*.json', '*.csv', '*.tsv'},
  callback = function(event)
    client = client or vim.lsp.start_client({name = 'rondel', cmd = {'rondel', 'lsp'}, root_dir = vim.fn.getcwd()})
    vim.lsp.buf_attach_client(event.buf, client)
    vim.bo[event.buf].omnifunc = 'v:lua.vim.lsp.omnifunc'
  end,
})
