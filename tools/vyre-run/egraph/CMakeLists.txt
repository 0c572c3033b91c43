target_sources(vyre-run PRIVATE ExtractJob.cpp Jobs.cpp RebuildJob.cpp SaturateJob.cpp)
target_link_libraries(vyre-run PRIVATE VyreEGraph)
