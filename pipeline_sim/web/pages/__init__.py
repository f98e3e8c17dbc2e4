"""One module for each page, with one function: `payload(query)` turns a link into the JSON that its view draws.

A host, be it Streamlit or Python in the browser, only passes links in and payloads out. A view asks for a link with
`host.open(query)`, and the host then puts the payload's `link` in the address bar.
"""
