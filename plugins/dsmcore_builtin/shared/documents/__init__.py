"""Getting the running text out of XML, HTML, Word, EPUB and PDF files."""
