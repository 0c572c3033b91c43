vyre_add_unittest(IoTests SOURCES NpyTest.cpp OutputFileTest.cpp LIBRARIES VyreIo)
