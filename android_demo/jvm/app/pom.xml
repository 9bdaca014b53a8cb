<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's program, for test-package.sh, which gives the versions. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>app</artifactId>
  <version>1</version>

  <dependencies>
    <dependency>
      <groupId>org.kerasnmt</groupId>
      <artifactId>translator</artifactId>
      <version>${kerasnmt.version}</version>
      <type>aar</type>
      <!-- LiteRT is on Google's Maven only. Its predecessor has the same classes. -->
      <exclusions>
        <exclusion><groupId>com.google.ai.edge.litert</groupId><artifactId>litert</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.kotlin</groupId>
      <artifactId>kotlin-compiler</artifactId>
      <version>2.2.21</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>
</project>
