vyre_embed(ifds_copy_logs)
vyre_embed(ifds_explode partial=1)
vyre_embed(ifds_index_calls validated=1)
vyre_embed(ifds_solve validated=1 partial=1)
# Paths of any kind, and their witnesses. A supergraph is too deep for pulling.
vyre_embed(reach.push validated=1 kinds=0 pull=0)
vyre_embed(bfs.push validated=1 kinds=0 pull=0)
