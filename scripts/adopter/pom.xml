<?xml version="1.0" encoding="UTF-8"?>
<!-- A user's project that depends on one block. scripts/adoption-check copies it out and runs it. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>adopter</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>25</maven.compiler.release>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>io.stormtune</groupId>
        <artifactId>stormtune-bom</artifactId>
        <version>${stormtune.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.stormtune</groupId>
      <artifactId>stormtune-${block}</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <includes>
            <include>adopter/Words.java</include>
            <include>adopter/${main}.java</include>
          </includes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- A profile, so that the check can also list what the block brings by itself. -->
    <profile>
      <id>storm</id>
      <activation>
        <property>
          <name>storm.version</name>
        </property>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.apache.storm</groupId>
          <artifactId>storm-server</artifactId>
          <version>${storm.version}</version>
          <scope>provided</scope>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>repository-folder</id>
      <activation>
        <property>
          <name>repository.url</name>
        </property>
      </activation>
      <repositories>
        <repository>
          <id>stormtune</id>
          <url>${repository.url}</url>
        </repository>
      </repositories>
    </profile>
  </profiles>
</project>
